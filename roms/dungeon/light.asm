; Torchlight. Sub-palettes 1 to 14 hold the art's colours from cold and dim to warm and bright,
; so lighting a cell or a sprite is only choosing its sub-palette. 15 holds the art as drawn.

.const REMEMBERED = 1, BRIGHTEST = 14, AS_DRAWN = 15
.const ALL_WHITE = 0            ; of the sprites' sub-palettes
.const TILE_COLOURS = palettes, SPRITE_COLOURS = palettes + 512

.buffer glows, PLACES           ; the most light that a place shows: it fades in and out of sight
.var torch_x, torch_y, flame = 2600

mix_colours: ( -- )
    BRIGHTEST for level
        14 for colour  TILE_COLOURS level 1 add colour 1 add 1 shade  endfor
        15 for colour  SPRITE_COLOURS level 1 add colour 1 add 0 shade  endfor
    endfor
    [TILE_COLOURS] 30 0 fill  [SPRITE_COLOURS + 2] 30 0xFF fill  ret

shade: ( palette level colour is_tinted -- )
    .var .level, .is_tinted
    set .is_tinted  swap set .level  2 mul add      ( -- entry )
    dup [32 * AS_DRAWN] add sys read_colour         ( -- entry red green blue )
    .level 7 mul 120 add  8 _channel 10 shl
    swap .level 14 mul 70 add  4 _channel 5 shl or
    swap .level 19 mul 50 add  0 _channel or
    swap .level 32 mul add storeh  ret

_channel: ( value light tint_offset -- five_bits )
    .is_tinted if  Plan.tint add planned  else  drop 256  endif
    mul mul 19 shr  31 min  ret

flicker: ( -- )
    frame 3 and if  ret  endif
    flame 3 mul  1900 add 1400 rnd add  4 div  set flame  ret

; The light at a pixel falls with the square of its distance from the torch.
light_at: ( x y -- level )
    torch_y sub dup mul  swap torch_x sub dup mul  add
    flame add  flame 17 mul swap div  1 sub  2 max BRIGHTEST min  ret

light_of: ( place -- level )
    dup pixel_of  8 add swap 8 add swap  light_at  swap glows add loadb min  REMEMBERED max  ret

; A place that comes into sight begins to glow.
kindle: ( place -- )
    glows add  dup loadb 1 max swap storeb  ret

light_floor: ( -- )
    glows &light_place jump each_place_in

light_place: ( place -- )
    .var .glow, .x, .y
    dup glows add loadb  over in_sight add loadb if  2 add BRIGHTEST min  else  1 sub  endif
    dup set .glow  over glows add storeb
    dup pixel_of set .y set .x  cells_of
    dup 4 4 _light_cell  dup 2 add 12 4 _light_cell
    MAP_ROW_BYTES add  dup 4 12 _light_cell  2 add 12 12
_light_cell: ( cell across down -- )
    .y add swap .x add swap light_at  .glow min REMEMBERED max
set_light: ( cell level -- )
    12 shl  over loadh 4095 and or  swap storeh  ret

; Show every known place dimly, as after loading a run.
paint_known: ( -- )
    known &light_place_dimly jump each_place_in

light_place_dimly: ( place -- )
    cells_of  dup REMEMBERED set_light  dup 2 add REMEMBERED set_light
    MAP_ROW_BYTES add  dup REMEMBERED set_light  2 add REMEMBERED jump set_light

.test "light falls off with distance"
    0 0 light_at BRIGHTEST expect  0 48 light_at 8 expect  200 0 light_at 2 expect
.endtest
