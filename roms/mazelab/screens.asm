; A side's maze on its screen: first as it grew, and then under a flood of colour.

.const CHANGES_PER_FRAME = 2
.const CHANGES_PER_SHADE = 6, LIT_CHANGES = CHANGES_PER_SHADE * (SHADES - 1)
.const FOAM_STEPS = 3                       ; the white front of the flood

use_screen: ( -- )
    its Side.screen if  use_bottom  else  use_top  endif
    ret

clear_screen: ( -- )
    use_screen  TEXT_INK set pen  cls
    AS_ROCK cover  jump draw_last_row

show_ground: ( -- )
    use_screen  its Side.ground  jump cover

; Make every cell look the same.
cover: ( look -- )
    FIELD_HEIGHT for row
        0 row cell  FIELD_WIDTH  pick 2 code_of  fill
        0 row cell COLOUR_PLANE add  FIELD_WIDTH  pick 2 [SHADES - 1] shade both_colours  fill
    endfor
    drop ret

; Show the newest changes, each a shade duller as it ages. True when the last has settled.
grow: ( age -- flag )
    .var .newest
    is_skipping if  drop 1 ret  endif
    use_screen
    1 add CHANGES_PER_FRAME mul 1 sub  set .newest
    [LIT_CHANGES + CHANGES_PER_FRAME] for i
        [LIT_CHANGES + CHANGES_PER_FRAME - 1] i sub     ( -- changes_since )
        .newest over sub  swap CHANGES_PER_SHADE div [SHADES - 1] min  show_change
    endfor
    .newest LIT_CHANGES sub  its Side.change_count ge  ret

show_change: ( n dullness -- )
    over its Side.change_count ltu not if  2drop ret  endif
    swap nth_change  dup Change.place add loadh  swap Change.look add loadh
    dup code_of  swap pick 3 shade  paint_cell
    drop ret

; This is for when the list was not played to its end. Otherwise it changes nothing.
show_whole_maze: ( -- )
    use_screen  AS_ROCK cover
    its Side.reached_count for n  n nth_reached FLOOR FLOOR_INK paint_cell  endfor
    ret

; Spread from one end of the longest way, a step in each frame. True when all is under water.
flood: ( age -- flag )
    .var .front
    is_skipping if  drop UNREACHED  endif
    set .front  use_screen
    its Side.flooded_count
    begin  dup its Side.reached_count lt while  dup nth_reached distance_of .front le while
        dup nth_reached  FLOOR  over distance_of        ( -- n place code distance )
        dup FOAM_STEPS add .front le if
            band_of  pick 3 1 add set_its Side.flooded_count
        else
            drop FOAM_INK
        endif
        paint_cell  1 add
    repeat
    drop  its Side.flooded_count  its Side.reached_count eq  ret

; Both mazes share one scale, so a colour means the same distance in each.
band_of: ( distance -- ink )
    BANDS mul  Side.longest greater 1 add  div  [BANDS - 1] min  FIRST_BAND add  ret

paint_cell: ( place code ink -- )
    rot dup x_of swap y_of cell                         ( -- code ink address )
    swap both_colours  over COLOUR_PLANE add storeb
    storeb ret

; A wall shows its ink, and a blank shows its background.
both_colours: ( ink -- colours )
    0x11 mul  ret

code_of: ( look -- code )
    AS_ROCK ge if  WALL  else  FLOOR  endif  ret

shade: ( look dullness -- ink )
    swap SHADES mul add  shade_inks add loadb  ret
