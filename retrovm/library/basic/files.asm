; Files and EXEC, and the long strings that music and FILES are given.

.var file_result = 1

.buffer joined_text, _joined.bytes
.var joined_length

join: ( address length -- )
    joined_length over add  dup _joined.bytes gt if  out_of_memory  endif
    rot rot  joined_text joined_length add copy  set joined_length  ret

; What has been joined. The next `join` starts afresh.
joined: ( -- address length )
    joined_text joined_length  0 set joined_length  ret

; The items of DATA from there up to a 0. READ goes on from where it was.
joined_data: ( place -- address length )
    data_next swap  set data_next
    begin  read_text  over over "0" compare while  join  repeat
    drop drop  set data_next  jump joined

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
