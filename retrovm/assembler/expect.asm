; Only a build with tests has this routine.

; Fail the test unless two cells are equal. They stay on the stack, under the fault's text.
expect: ( got wanted -- )
    2dup ne if  "The test failed" fail  endif
    2drop ret
