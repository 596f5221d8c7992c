; Maps of any size, a camera that scrolls them, and boxes that solid tiles stop, as docs/worlds.md
; describes. Each screen has a camera: maps go by the one in `map_screen`, and sprites by the one
; in `sprite_screen`. The variables `wall_flags`, `floor_flags` and `solid_edges` may be set.

.include "art.asm"


; The camera.

.const _SCREEN_WIDTH = 256, _SCREEN_HEIGHT = 192

; x and y are the pixel at the screen's top left corner: the wanted one, kept from 0 to the last.
.record _Camera x, y, wanted_x, wanted_y, last_x, last_y
.buffer _cameras, 2 * sizeof(_Camera)

; A view is what one layer shows. A layer's 64x64 cells wrap, so they serve as a ring: only the
; 33x25 that the screen can touch are kept right, and each column or row is drawn as it comes in.
; `left` and `top` are the first of those in the map, and the map starts again after its period.
; `shift` is how many rows further down the ring they lie.
.const _RING = 64, _VIEW_COLUMNS = 33, _VIEW_ROWS = 25
.const _BEYOND_REACH = 0x1000000                ; the period of a map that does not repeat
.record _View round, map, rate, period_across, period_down, cells, offset, x, y, left, top, shift
.buffer _views, 4 * sizeof(_View)
.var _this_view                                 ; the one that is being worked on

.macro _get_view field
    _this_view [field] add load
.endmacro

.macro _set_view field
    _this_view [field] add store
.endmacro

; Show a map on layer 0 (in front) or layer 1. The camera stays inside the map last shown this way.
show_world: ( map layer -- )
    "show_world ( map layer -- )" _art_routine
    over _KIND_MAP _expect_art  _begin_view
    dup _MAP_COLUMNS add load 8 mul  _SCREEN_WIDTH sub  0 max  _map_camera _Camera.last_x add store
    dup _MAP_ROWS add load 8 mul  _SCREEN_HEIGHT sub  0 max  _map_camera _Camera.last_y add store
    1.0 _BEYOND_REACH _BEYOND_REACH _show_view  ret

; Show a map that repeats both ways, and scrolls at its own rate: 0.5 is half as fast as the world.
show_scenery: ( map layer rate -- )
    "show_scenery ( map layer rate -- )" _art_routine
    pick 2 _KIND_MAP _expect_art  swap _begin_view
    over _MAP_COLUMNS add load  pick 2 _MAP_ROWS add load  _show_view  ret

; Empty a layer, scroll it back to 0,0, and take it from the camera.
hide_world: ( layer -- )
    "hide_world ( layer -- )" _art_routine
    _begin_view  ret

; Bring a pixel of the world as near to the middle of the screen as the map's edges allow.
aim_camera: ( x y -- )
    [_SCREEN_HEIGHT / 2] sub  _map_camera _Camera.wanted_y add store
    [_SCREEN_WIDTH / 2] sub  _map_camera _Camera.wanted_x add store
    _move_camera  ret

; The pixel of the world that is at the screen's top left corner.
camera_corner: ( -- x y )
    _map_camera  dup _Camera.x add load  swap _Camera.y add load  ret

; Move a sprite to a pixel of the world. Do it in each frame, after `aim_camera`.
place_sprite: ( id x y -- )
    sprite_screen _camera_of                                ( -- id x y camera )
    rot over _Camera.x add load sub  rot rot _Camera.y add load sub
    0 sys move_sprite  ret

_camera_of: ( screen -- camera )
    1 and  sizeof(_Camera) mul  _cameras add  ret

_map_camera: ( -- camera )
    map_screen _camera_of  ret

_choose_view: ( layer screen -- is_shown )
    ; `forget_tiles` begins a new round, which ends the views of the old one.
    1 and  swap over 2 mul add  sizeof(_View) mul  _views add  set _this_view
    4 mul _tile_rounds add load  _get_view _View.round eq  ret

_begin_view: ( layer -- )
    dup 2 "layer" _expect_below
    dup map_screen _choose_view drop  _this_view sizeof(_View) 0 fill
    dup 0 0 63 63 0 sys fill_map  dup 0 0 0 sys scroll_map
    map_screen 1 and 2 mul add  MAP_BYTES mul  maps add  _set_view _View.cells  ret

_show_view: ( map rate period_across period_down -- )
    _set_view _View.period_down  _set_view _View.period_across  _set_view _View.rate
    dup _map_offset _set_view _View.offset  _set_view _View.map
    map_screen 1 and 4 mul _tile_rounds add load  _set_view _View.round
    _BEYOND_REACH _set_view _View.left                      ; so that all of it is drawn
    _move_camera  ret

_move_camera: ( -- )
    .var .camera, .x, .y
    _map_camera set .camera
    .camera _Camera.wanted_x add load  .camera _Camera.last_x add load min  0 max  set .x
    .camera _Camera.wanted_y add load  .camera _Camera.last_y add load min  0 max  set .y
    .x .camera _Camera.x add store  .y .camera _Camera.y add store
    ; Both layers are drawn before either scrolls, since a long jump takes more than one frame.
    .x .y 0 _move_view  .x .y 1 _move_view
    0 _scroll_view  1 _scroll_view  ret

_move_view: ( camera_x camera_y layer -- )
    map_screen _choose_view not if  2drop ret  endif
    _get_view _View.rate mulv 12  dup _set_view _View.y  3 sar  swap
    _get_view _View.rate mulv 12  dup _set_view _View.x  3 sar      ( -- top left )
    over _get_view _View.top sub abs  over _get_view _View.left sub abs  add
    dup not if  drop 2drop ret  endif
    _VIEW_ROWS lt if  _stream_columns _stream_rows  else  _draw_view  endif
    ret

_scroll_view: ( layer -- )
    dup map_screen _choose_view not if  drop ret  endif
    _get_view _View.x 511 and
    _get_view _View.shift 3 shl  _get_view _View.y add  511 and
    0 sys scroll_map  ret

_stream_columns: ( left -- )
    begin  _get_view _View.left  2dup ne while              ( -- left old_left )
        2dup gt if  dup _VIEW_COLUMNS add  swap 1 add  else  1 sub  dup  endif
        _set_view _View.left                                ( -- left new_column )
        _get_view _View.top _VIEW_ROWS _draw_down
    repeat
    2drop ret

_stream_rows: ( top -- )
    begin  _get_view _View.top  2dup ne while               ( -- top old_top )
        2dup gt if  dup _VIEW_ROWS add  swap 1 add  else  1 sub  dup  endif
        _set_view _View.top                                 ( -- top new_row )
        _get_view _View.left swap _VIEW_COLUMNS _draw_across
    repeat
    2drop ret

_draw_view: ( top left -- )
    _set_view _View.left
    ; It goes in the half of the ring that is out of sight, so the old picture stays whole.
    _get_view _View.top over sub  [_RING / 2] add
    _get_view _View.shift add  [_RING - 1] and  _set_view _View.shift
    _set_view _View.top
    _VIEW_ROWS for i
        _get_view _View.left  _get_view _View.top i add  _VIEW_COLUMNS _draw_across
    endfor
    ret


; Drawing. A line of cells is drawn in runs, each of which ends where the map or the ring does.

; Where a run starts in the map and in the ring, and the bytes from one cell to the next in each.
.var _map_column, _map_row, _ring_column, _ring_row, _map_step, _ring_step
.var _undrawn                                   ; the cells that the line still lacks

_draw_across: ( column row count -- )
    set _undrawn
    begin  _undrawn while                                     ( -- column row )
        2dup _find_run  2 set _map_step  2 set _ring_step
        _undrawn  _RING _ring_column sub min  _get_view _View.period_across _map_column sub min
        _get_view _View.map _MAP_COLUMNS add load _map_column sub  _draw_run
        _undrawn over sub set _undrawn  rot add swap
    repeat
    2drop ret

_draw_down: ( column row count -- )
    set _undrawn
    begin  _undrawn while                                     ( -- column row )
        2dup _find_run
        _get_view _View.map _MAP_COLUMNS add load 2 mul set _map_step  [2 * _RING] set _ring_step
        _undrawn  _RING _ring_row sub min  _get_view _View.period_down _map_row sub min
        _get_view _View.map _MAP_ROWS add load _map_row sub  _draw_run
        _undrawn over sub set _undrawn  add
    repeat
    2drop ret

_find_run: ( column row -- )
    dup _get_view _View.shift add  [_RING - 1] and  set _ring_row
    _get_view _View.period_down _floor_mod  set _map_row
    dup [_RING - 1] and  set _ring_column
    _get_view _View.period_across _floor_mod  set _map_column
    ret

_draw_run: ( count left_in_map -- drawn )
    .var .offset, .end
    _map_column _get_view _View.map _MAP_COLUMNS add load lt
    _map_row _get_view _View.map _MAP_ROWS add load lt  and
    if    min  _get_view _View.map _map_column _map_row _map_cell
    else  drop  _empty_cell  0 set _map_step
    endif                                                   ( -- drawn from )
    _ring_row _RING mul _ring_column add  2 mul  _get_view _View.cells add
    pick 2 _ring_step mul over add  set .end
    _get_view _View.offset set .offset
    begin                                                   ( -- drawn from to )
        over loadh  dup if  .offset add  endif  over storeh
        swap _map_step add  swap _ring_step add
        dup .end eq
    until
    2drop ret

_empty_cell:
    .word 0

_floor_mod: ( n period -- remainder )
    ; Unlike that of `mod`, this remainder is never negative.
    swap over mod  dup 0 lt if  add  else  nip  endif  ret


; Tiles.

; Change the tile under a pixel, in the map and on each layer that shows it. -1 empties the place.
set_world_tile: ( map x y tile -- )
    .var .map, .x, .y, .width, .height
    pick 3 pick 3 pick 3 pick 3 set_map_tile
    drop  set .y  set .x  set .map
    .map _MAP_TILE_WIDTH add load  set .width    .x  .x .width _floor_mod sub  3 sar  set .x
    .map _MAP_TILE_HEIGHT add load  set .height  .y  .y .height _floor_mod sub  3 sar  set .y
    4 for i
        i 1 and  i 1 shr _choose_view  _get_view _View.map .map eq  and if
            .height 3 shr for row
                .width 3 shr for column  .x column add  .y row add  _redraw_cell  endfor
            endfor
        endif
    endfor
    ret

_redraw_cell: ( column row -- )
    ; A map that repeats may have the cell in view several times.
    .var .first_across, .down
    _get_view _View.top sub  _get_view _View.period_down _floor_mod  set .down
    _get_view _View.left sub  _get_view _View.period_across _floor_mod  set .first_across
    begin  .down _VIEW_ROWS lt while
        .first_across begin  dup _VIEW_COLUMNS lt while
            dup _get_view _View.left add  .down _get_view _View.top add  1 _draw_across
            _get_view _View.period_across add
        repeat  drop
        .down _get_view _View.period_down add  set .down
    repeat
    ret

; Undo all changes to a map, from a second `.map` of the same layers. Show the map again afterwards.
restore_map: ( map original -- )
    .var .map, .original
    "restore_map ( map original -- )" _art_routine
    dup _KIND_MAP _expect_art  set .original  dup _KIND_MAP _expect_art  set .map
    ; The headers up to this field have the set of tiles and all the sizes.
    .map _MAP_PLACES  .original _MAP_PLACES  compare
    if  "restore_map needs two maps of the same file and layers" fail  endif
    .original 0 0 _map_cell
    .map _MAP_COLUMNS add load  .map _MAP_ROWS add load mul  2 mul  .map 0 0 _map_cell  copy
    .original _MAP_PLACES add load
    .map _MAP_PLACE_COLUMNS add load  .map _MAP_PLACE_ROWS add load mul  4 mul
    .map _MAP_PLACES add load  copy  ret

; The flags of all the tiles under a rectangle of pixels, ORed together.
area_flags: ( map x y width height -- flags )
    "area_flags ( map x y width height -- flags )" _art_routine
    pick 4 _KIND_MAP _expect_art
    2dup min 0 le if  2drop 2drop drop  0 ret  endif
    _area_flags  ret

_area_flags: ( map x y width height -- flags )
    .var .map, .top, .rows, .left, .columns, .row_bytes
    pick 4 set .map
    rot swap  .map _MAP_TILE_HEIGHT add load  .map _MAP_PLACE_ROWS add load  _places_under
    set .rows  set .top
    .map _MAP_TILE_WIDTH add load  .map _MAP_PLACE_COLUMNS add load  _places_under
    set .columns  set .left
    _MAP_PLACE_COLUMNS add load 4 mul  set .row_bytes
    .top .row_bytes mul  .left 2 shl add  .map _MAP_PLACES add load add
    0  .rows for row                                        ( -- row_start flags )
        .columns for column
            over column 2 shl add load  _PLACE_FLAGS add load  or
        endfor
        swap .row_bytes add swap
    endfor
    nip ret

_places_under: ( start length tile_size places -- first count )
    ; The count is 0 or less if all these pixels are outside the map.
    .var .size, .places
    set .places  set .size
    over add .size add 1 sub .size div  .places min         ( -- start end )
    swap 0 max .size div  swap over sub  ret


; Boxes.

; x and y are the top left corner, in fixed point. The width and height are whole pixels.
.record Box x, y, width, height
.const HIT_LEFT = 1, HIT_RIGHT = 2, HIT_TOP = 4, HIT_BOTTOM = 8

.var wall_flags = TILE_SOLID                    ; a tile with any of these stops a box
.var floor_flags                                ; and these stop only one that comes from above
.var solid_edges = HIT_LEFT | HIT_RIGHT | HIT_TOP | HIT_BOTTOM  ; the map's edges that stop it

; Give a box its place and its size, all in whole pixels.
set_box: ( box x y width height -- )
    pick 4 Box.height add store  pick 3 Box.width add store
    12 shl pick 2 Box.y add store  12 shl swap Box.x add store  ret

; The pixel that a box's top left corner is in.
box_corner: ( box -- x y )
    dup Box.x add load 12 sar  swap Box.y add load 12 sar  ret

; The pixel in the middle of a box.
box_middle: ( box -- x y )
    dup box_corner                                          ( -- box x y )
    pick 2 Box.height add load 1 sar add  rot rot
    swap Box.width add load 1 sar add  swap ret

; The flags of all the tiles that a box overlaps, ORed together.
box_flags: ( map box -- flags )
    .var .box
    set .box
    .box box_corner  .box Box.x add _pixels_covered  .box Box.y add _pixels_covered  area_flags  ret

; Do two boxes overlap? Those that only lie side by side do not.
boxes_overlap: ( box box -- flag )
    over Box.x add  over Box.x add  _spans_overlap  rot rot
    Box.y add  swap Box.y add  _spans_overlap  and  ret

; Move a box by fixed-point amounts. It stops flush against a solid tile, and slides along it. The
; result has HIT_LEFT, HIT_RIGHT, HIT_TOP or HIT_BOTTOM for each of its sides that was stopped.
move_box: ( map box dx dy -- sides )
    .var .dx, .dy, .steps
    "move_box ( map box dx dy -- sides )" _art_routine
    set .dy  set .dx  set _box  dup _KIND_MAP _expect_art  set _box_map
    ; No step is longer than a tile, so none can pass one.
    _box_map _MAP_TILE_WIDTH add load  _box_map _MAP_TILE_HEIGHT add load  min 12 shl
    .dx abs .dy abs max  swap div  1 add  set .steps
    0 begin  .dx .dy or while                               ( -- sides )
        .dx .steps div  .dx over sub set .dx
        _step_across  dup if  0 set .dx  endif  or
        .dy .steps div  .dy over sub set .dy
        _step_down  dup if  0 set .dy  endif  or
        .steps 1 sub  set .steps
    repeat
    ret

; What `move_box` is working on. `_ahead` is the nearest pixel of the next tile in the step's way.
.var _box, _box_map, _span, _step, _tile_size, _ahead

; A span is one direction of a box: the address of its x or its y. The size is two cells on.
.const _SPAN_SIZE = Box.width - Box.x

_span_end: ( span -- fixed )
    dup load  swap _SPAN_SIZE add load 12 shl  add  ret

_pixels_covered: ( span -- count )
    ; A box that starts inside one pixel ends inside another.
    dup load 4095 and 0 ne  swap _SPAN_SIZE add load  add  ret

_spans_overlap: ( span span -- flag )
    over load over _span_end lt  rot rot  load swap _span_end lt  and  ret

_step_across: ( step -- side )
    dup set _step  not if  0 ret  endif
    _box Box.x add  _box_map _MAP_TILE_WIDTH add load  _enters_tile if
        _step 0 lt if  HIT_LEFT  else  HIT_RIGHT  endif     ( -- side )
        dup  _box_map _MAP_PLACE_COLUMNS add load  _is_past_edge
        _box_map  _ahead  _box Box.y add load 12 sar  1  _box Box.y add _pixels_covered
        _area_flags wall_flags and  or if  _stop_flush ret  endif
        drop
    endif
    _take_step  0 ret

_step_down: ( step -- side )
    dup set _step  not if  0 ret  endif
    _box Box.y add  _box_map _MAP_TILE_HEIGHT add load  _enters_tile if
        _step 0 lt if  HIT_TOP  else  HIT_BOTTOM  endif     ( -- side )
        dup  _box_map _MAP_PLACE_ROWS add load  _is_past_edge
        _box_map  _box Box.x add load 12 sar  _ahead  _box Box.x add _pixels_covered  1
        _area_flags  wall_flags  _step 0 gt if  floor_flags or  endif  and
        or if  _stop_flush ret  endif
        drop
    endif
    _take_step  0 ret

_enters_tile: ( span tile_size -- flag )
    set _tile_size  set _span
    _step 0 lt if  _span load  else  _span _span_end 1 sub  endif   ( -- front )
    dup 12 sar  dup _tile_size _floor_mod sub                       ( -- front its_tile_start )
    swap _step add 12 sar  swap
    _step 0 lt if  1 sub  dup set _ahead  le  else  _tile_size add  dup set _ahead  ge  endif
    ret

_is_past_edge: ( side places -- flag )
    swap solid_edges and not if  drop 0 ret  endif
    _step 0 lt if  drop  _ahead 0 lt  else  _tile_size mul _ahead le  endif  ret

_take_step: ( -- )
    _span load _step addv  _span store  ret

_stop_flush: ( -- )
    _step 0 lt if  _ahead 1 add  else  _ahead  _span _SPAN_SIZE add load sub  endif
    12 shl  _span store  ret


; A map of 3x2 places of 8x8 pixels, whose only wall is at the bottom right.
.macro _small_map name
.water:     .word -1, 0, 0
.wall:      .word 0, TILE_SOLID, 0
.places:    .word .water, .water, .water,  .water, .water, .wall
name:       .word _KIND_MAP, 0, 3, 2, 8, 8, 3, 2, .places, 0, 0
.endmacro

.test "a fast box stops flush against a wall, and slides to the floor", 2500
    _small_map .level
    .buffer .box, sizeof(Box)
    .box 1 9 4 4 set_box
    .level .box 100.5 20.0 move_box  [HIT_RIGHT | HIT_BOTTOM] expect
    .box Box.x add load 12.0 expect  .box Box.y add load 12.0 expect
    .level .box -0.25 0 move_box 0 expect
    .box box_middle  14 expect  13 expect
.endtest

.test "an area has the flags of a tile that it overlaps by one pixel", 1400
    _small_map .level
    .level -5 -5 22 14 area_flags TILE_SOLID expect
    .level -5 -5 21 14 area_flags 0 expect
    .level 24 8 8 8 area_flags 0 expect
.endtest

.test "boxes side by side do not overlap"
    .buffer .a, sizeof(Box)
    .buffer .b, sizeof(Box)
    .a 0 0 8 8 set_box
    .b 8 7 8 8 set_box  .a .b boxes_overlap 0 expect
    .b 7 7 8 8 set_box  .a .b boxes_overlap 1 expect  .b .a boxes_overlap 1 expect
    .b 7 -8 8 8 set_box  .a .b boxes_overlap 0 expect
.endtest

.test "a sprite is placed by the camera of its own screen"
    1000 [_cameras + sizeof(_Camera) + _Camera.x] store
    1 set sprite_screen  0 0 0 0 0 1 8 8 sys set_sprite
    0 488 20 place_sprite
    [sprites + 100 * SPRITE_BYTES + SPRITE_X] load -512.0 expect
.endtest
