; Prints a star with the library for each press of A.
.title "Count"
.include "console.asm"

main:
    "Stars " 0 0 print_at
    begin
        pressed BUTTON_A and if  '*' emit  endif
        wait
    repeat
