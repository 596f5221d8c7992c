; MaZeR's field, and how it is shown. A "place" is x + 256 * y. Raster points have even x and y.

.include "console.asm"

.const STRIDE = 256, MOST_ROWS = 191
.buffer field, STRIDE * MOST_ROWS
.const OPEN = 0, HINT = 1, SOLID = 16       ; a wall is SOLID + its ink

.const RIGHT = 0, DOWN = 1, LEFT = 2, UP = 3
.const TURN_BACK = 2                        ; xor with this reverses a direction
steps: .word 1, STRIDE, -1, -STRIDE

;            width  height  points drawn in a frame
sizes: .byte 31,    23,     1
       .byte 127,   95,     8
       .byte 255,   191,    16

pass_inks: .byte CYAN, PURPLE, DARK_GREEN, BROWN, BLUE, PINK

.var field_size                             ; `size` when this field began; a tap may change that
.var width, height
.var wall                                   ; what `build` puts in the field
.var passes                                 ; how many have begun
.var points_per_frame, points_drawn

place: ( x y -- place )
    8 shl add  ret

x_of: ( place -- x )
    255 and  ret

y_of: ( place -- y )
    8 shr  ret

neighbour: ( place direction -- place )
    2 shl steps add load  add  ret

next_point: ( place direction -- place )
    2 shl steps add load  dup add  add  ret

is_wall: ( place -- flag )
    field add loadb  SOLID ge  ret

; An empty field inside a border.
new_field: ( -- )
    size set field_size
    field_size 3 mul sizes add
    dup loadb set width  dup 1 add loadb set height  2 add loadb set points_per_frame
    0 set passes  0 set points_drawn
    field  height STRIDE mul  OPEN fill  poll
    pages PAGE_BYTES 0 fill  poll
    "Building..." show_status
    WHITE set pen  cls

    [SOLID + GREY] set wall
    0  RIGHT width build_side  DOWN height build_side
    LEFT width build_side  UP height build_side
    drop ret

build_side: ( place direction length -- place )
    begin  1 sub  dup while
        rot pick 2 neighbour  dup build  rot rot
        poll
    repeat
    drop drop ret

next_colour: ( -- )
    passes [sizeof(pass_inks)] mod  pass_inks add loadb  SOLID add  set wall
    passes 1 add  set passes
    ret

build: ( place -- )
    wall
mark: ( place kind -- )
    over field add storeb
; Make the screen agree with the field.
show: ( place -- )
    dup field add loadb
    dup SOLID ge if  '█' swap SOLID sub  jump paint  endif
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

; Called for each point drawn. Waiting lets the walls be seen to grow, and costs no cycles.
pace: ( -- )
    points_drawn 1 add  dup set points_drawn
    points_per_frame mod  jz next_frame
    ret
