; Change anything and save. With --watch, the console starts again by itself.

.title "Starter"
.include "console.asm"

.var x = 15, y = 12

main: ( -- never )
    CYAN set pen  "Move with the arrow keys" 4 1 print_at
    YELLOW set pen
    begin
        ' ' draw
        pressed BUTTON_LEFT and   if  -1  0 walk  endif
        pressed BUTTON_RIGHT and  if   1  0 walk  endif
        pressed BUTTON_UP and     if   0 -1 walk  endif
        pressed BUTTON_DOWN and   if   0  1 walk  endif
        '☺' draw
        wait                    ; for the next frame
    repeat

walk: ( dx dy -- )
    y add  3 max  22 min  set y
    x add  0 max  31 min  set x
    0 0 127 64 sys beep  ret

draw: ( code -- )
    x y locate  emit  ret
