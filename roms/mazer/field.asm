; MaZeR's field. A "place" is x + 256 * y. Raster points have even x and y.

.const STRIDE = 256
.const OPEN = 0, SOLID = 16                 ; a wall is SOLID + the number of its pass

.const RIGHT = 0, DOWN = 1, LEFT = 2, UP = 3
.const TURN_BACK = 2                        ; xor with this reverses a direction
steps: .word 1, STRIDE, -1, -STRIDE

.var width, height
.var passes                                 ; how many have begun; the border comes before the first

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
    0 set passes
    field  height STRIDE mul  OPEN fill
    0  RIGHT width build_side  DOWN height build_side
    LEFT width build_side  UP height build_side
    drop ret

build_side: ( place direction length -- place )
    begin  1 sub  dup while
        rot pick 2 neighbour  dup build  rot rot
    repeat
    drop drop ret

build: ( place -- )
    passes SOLID add  over field add storeb
    jump on_build
