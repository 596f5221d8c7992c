; The commands of direct mode, which only a typed line has. The host stops the machine at each
; label that starts with command_, does the work, and leaves its answer in `reply`.

.include "reply.asm"

.var is_done                    ; whether the host has dealt with a LOAD
.var has_more                   ; whether FILES has another page

command_run: ( -- )                     jump show_reply
command_cont: ( -- )                    jump show_reply
command_new: ( -- )                     jump show_reply
command_list: ( lines length -- )       drop drop  jump show_reply
command_edit: ( line -- )               drop  jump show_reply
command_goto: ( label length -- )       drop drop  jump show_reply
command_append: ( name length -- )      drop drop  jump show_reply
command_exec: ( name length -- )        drop drop  jump show_reply

command_files: ( kinds length -- )
    drop drop
command_page: ( -- )
    show_reply
    has_more if  wants_more if  jump command_page  endif  endif
    ret

; Enter, the space bar or A goes on. Any other key stays in the queue, to begin the next line.
wants_more: ( -- flag )
    begin  want_typing  wait  keys_taken keys_typed ne  pressed or until
    pressed if  pressed BUTTON_A and  pressed over sub set pressed  ret  endif
    keys_taken 255 and 2 mul key_queue add loadh  dup KEY_ENTER eq  swap ' ' eq or
    dup keys_taken add set keys_taken  ret

command_load: ( name length -- )
    is_done if  drop drop  jump show_reply  endif
    sys load_file set file_result  ret
