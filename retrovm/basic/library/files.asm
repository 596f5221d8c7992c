; FILES and EXEC.

.var file_result = 1

; FILES: those whose kind is among the letters given, or else all.
show_files: ( kinds length -- )
    .const .ENTRY = 12
    .buffer .names, 200 * .ENTRY
    .names  dup sizeof(.names) sys list_files
    begin  dup while                                ( -- kinds length names left )
        pick 3 pick 3  pick 3 3 find  0 ge  pick 3 not  or
        if  over .ENTRY trim put_text newline  endif
        .ENTRY skip
    repeat
    drop drop drop drop ret

; The programs that EXEC can reach are compiled into the same ROM. Gives 0 for any other.
find_program: ( name length -- start )
    .buffer .name, MAX_STRING
    dup if  over over ":" find 1 add skip  endif
    dup rot swap .name copy  .name swap  over over make_capitals
    _programs.table begin  dup load while           ( -- name length entry )
        pick 2 pick 2  pick 2 4 add load_pair  compare while
        12 add
    repeat
    nip nip load  dup 0 ne set file_result  ret
