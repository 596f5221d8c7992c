; The chart on the lower screen. Places are drawn on its graphics page as they become known,
; and whatever can move or vanish is a small sprite.

.sprites marks, "marks.png", 8, 8
.enum MARK_HERO, MARK_MONSTER, MARK_ITEM, MARK_GOLD, MARK_KEY, MARK_STAIRS, MARK_GOAL
marks_by_thing:
    .byte 0, MARK_ITEM, MARK_ITEM, MARK_ITEM, MARK_ITEM, MARK_GOLD, MARK_KEY, MARK_ITEM, MARK_ITEM
    .byte MARK_STAIRS, MARK_STAIRS, MARK_STAIRS, MARK_STAIRS

.const CHART_X = 3, CHART_Y = 11, CHART_WIDTH = 186, CHART_HEIGHT = 138
.const FIRST_MARK = 10          ; the lower sprites before it are the pack's
.var chart_scale = 1, chart_left, chart_top, next_mark

; The chart is as large as fits, and in the middle.
start_chart: ( -- )
    CHART_WIDTH xmax 2 add div  CHART_HEIGHT ymax 2 add div  min  set chart_scale
    CHART_WIDTH  xmax 2 add chart_scale mul sub  2 div CHART_X add  set chart_left
    CHART_HEIGHT ymax 2 add chart_scale mul sub  2 div CHART_Y add  set chart_top
    known &chart_place jump each_place_in

chart_pixel: ( place -- x y )
    column_and_row chart_scale mul chart_top add  swap chart_scale mul chart_left add  swap  ret

chart_place: ( place -- )
    dup chart_pixel  over chart_scale add 1 sub  over chart_scale add 1 sub
    pick 4 is_open if  INK_PASSAGE  else  INK_WALL  endif  sys fill_box
    drop ret

; The known, open place nearest to the stylus, or 0 if there is none within a place or so.
tapped_place: ( -- place )
    .var .best, .least
    0 set .best  chart_scale dup mul 3 mul set .least
    PLACES for place
        place is_open  place known add loadb  and if
            place chart_pixel  chart_scale 2 div add touch_y sub dup mul
            swap chart_scale 2 div add touch_x sub dup mul  add
            dup .least lt if  set .least  place set .best  else  drop  endif
        endif
    endfor
    .best ret

draw_chart_marks: ( -- )
    1 set sprite_screen  FIRST_MARK 99 sys clear_sprites  FIRST_MARK set next_mark
    hero_place MARK_HERO mark  &chart_monster each_monster
    goal if  goal MARK_GOAL mark  endif
    things &chart_thing each_place_in
    0 set sprite_screen  ret

chart_thing: ( place -- )
    dup known add loadb not if  drop ret  endif
    dup things add loadb marks_by_thing add loadb  jump mark

chart_monster: ( -- )
    it_is_in_sight if  its Actor.place MARK_MONSTER mark  endif
    ret

mark: ( place picture -- )
    next_mark swap  marks load_sprites  rot rot add swap  0 0 1 8 8 sys set_sprite
    next_mark swap chart_pixel
    chart_scale 2 div add 4 sub  swap chart_scale 2 div add 4 sub  swap  0 sys move_sprite
    next_mark 1 add set next_mark  ret
