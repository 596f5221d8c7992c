; Buttons and keys.

.const TYPING_FRAMES = 30       ; how long after a look at the keys the host's letters still type

; Select is the system's, so programs never see it.
read_buttons: ( mode -- buttons )
    4 .fault_note "mode" below 4 mul .registers add load load
    [BUTTON_SELECT - 1] and  ret
.registers: .word buttons, repeated, pressed, released

set_repeat: ( button delay interval -- )
    .fault_note "interval" not_negative swap .fault_note "delay" not_negative swap
    rot 13 .fault_note "bit" below  dup 12 eq if  drop drop drop ret  endif
    8 mul repeat_times add  jump store_pair

want_typing: ( -- )
    frame TYPING_FRAMES add  set typing_until  ret

; The next typed key, or -1.
take_key: ( -- key )
    want_typing
    keys_taken keys_typed eq if  -1 ret  endif
    keys_taken 255 and 2 mul key_queue add loadh
    keys_taken 1 add set keys_taken  ret

typed_character: ( -- address length )
    begin  take_key  dup KEY_BACKSPACE eq while  drop  repeat
    dup 0 lt if  drop "" ret  endif
    jump character
