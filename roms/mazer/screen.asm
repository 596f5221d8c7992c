; How MaZeR's field is shown on the upper screen.

.include "console.asm"

.const MOST_ROWS = 191
.buffer field, STRIDE * MOST_ROWS
.const HINT = 1                             ; an open cell on the way that is shown

;            width  height  cells built in a frame
sizes: .byte 31,    23,     2
       .byte 127,   95,     16
       .byte 255,   191,    32

pass_inks: .byte CYAN, PURPLE, DARK_GREEN, BROWN, BLUE, PINK

.var field_size                             ; `size` when this field began; a tap may change that
.var work_per_cell

; Take up the size that is asked for, with nothing on the screen.
clear_screen: ( -- )
    size set field_size
    field_size 3 mul sizes add
    dup loadb set width  dup 1 add loadb set height
    WORK_PER_FRAME swap 2 add loadb div  set work_per_cell
    pages PAGE_BYTES 0 fill
    "Building..." show_status
    WHITE set pen  jump cls

; The walls are seen to grow, but for the border, which goes up as fast as it can.
on_build: ( place -- )
    show
    passes if  work_per_cell  else  1  endif
    jump pace

mark: ( place kind -- )
    over field add storeb
; Make the screen agree with the field.
show: ( place -- )
    dup field add loadb
    dup SOLID ge if  '█' swap ink_of  jump paint  endif
    if  '･' YELLOW  else  0 WHITE  endif
; Draw one cell: as a character, as four pixels or as one. Code 0 clears it.
paint: ( place code ink -- )
    field_size not if
        rot dup x_of swap y_of cell                         ( -- code ink address )
        swap over COLOUR_PLANE add storeb  storeb  ret
    endif
    swap if  15 swap sub  else  drop 0  endif               ; graphics colours count from the other end
    field_size 2 eq if  swap pages add storeb  ret  endif
    0x101 mul  swap 2 mul pages add                         ( -- two_pixels address )
    over over storeh  STRIDE add storeh
    ret

; The border is grey, and each pass has a colour of its own.
ink_of: ( wall -- ink )
    dup SOLID eq if  drop GREY ret  endif
    [SOLID + 1] sub  [sizeof(pass_inks)] mod  pass_inks add loadb  ret
