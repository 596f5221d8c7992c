; The commands of direct mode, which only a typed line has. The host stops the machine at each
; label that starts with command_, does the work, and leaves its answer in `reply`.

.include "reply.asm"

.var is_done                    ; whether the host has dealt with a LOAD

command_run: ( -- )                     jump show_reply
command_cont: ( -- )                    jump show_reply
command_new: ( -- )                     jump show_reply
command_list: ( lines length -- )       drop drop  jump show_reply
command_edit: ( line -- )               drop  jump show_reply
command_goto: ( label length -- )       drop drop  jump show_reply
command_append: ( name length -- )      drop drop  jump show_reply
command_exec: ( name length -- )        drop drop  jump show_reply

command_load: ( name length -- )
    is_done if  drop drop  jump show_reply  endif
    sys load_file set file_result  ret
