; Shows what `.sprites`, `.tiles`, `.map` and `.picture` bring in, and reads `.objects`, as
; docs/graphics-and-sound.md and docs/maps.md describe. Sprites go to the screen in
; `sprite_screen`, maps to the one in `map_screen`, and pictures to the one in `draw_screen`. Art
; is copied to a screen when it is first used there.

; The first cell of all art tells its kind. These are unlikely to be met anywhere else.
.const _KIND_SPRITES = 0x41525400, _KIND_TILES = 0x41525401
.const _KIND_PICTURE = 0x41525402, _KIND_MAP = 0x41525403
; The next cells of a sheet, which is what `.sprites` stores. _SHEET_PLACES has
; one for each screen: -1, or its first tile + 4096 * its sub-palette once it is loaded there.
.const _ART_PALETTE = 4, _ART_LAST_COLOUR = 8, _SHEET_LENGTH = 12
.const _SHEET_WIDTH = 16, _SHEET_HEIGHT = 20, _SHEET_FRAMES = 24, _SHEET_PLACES = 28
.const _SHEET_TILES = 36
; After the tiles of sprites come two cells: the width and height to which each frame is padded.
; A picture starts with the same three cells.
.const _PICTURE_PIXELS = 12
; A set of tiles is what `.tiles` stores, and what maps are drawn with. _SET_LAST_COLOURS leads to
; a byte for each sub-palette. _SET_PLACES has two cells for each screen: the value of
; `_tile_rounds` when the set was loaded there, and the map cell that shows its first tile.
.const _SET_PALETTES = 4, _SET_LAST_COLOURS = 8, _SET_PALETTE_COUNT = 12, _SET_LENGTH = 16
.const _SET_PLACES = 20, _SET_TILES = 36
; A map's cells are like the console's, but its set's tiles count from 1 and its sub-palettes from
; 0, and 0 is empty. _MAP_PLACES leads to the address of a place record for each of Tiled's places.
.const _MAP_SET = 4, _MAP_COLUMNS = 8, _MAP_ROWS = 12, _MAP_TILE_WIDTH = 16, _MAP_TILE_HEIGHT = 20
.const _MAP_PLACE_COLUMNS = 24, _MAP_PLACE_ROWS = 28, _MAP_PLACES = 32
.const _MAP_CHOICES = 36, _MAP_CHOICE_COUNT = 40, _MAP_CELLS = 44
; A place record. _MAP_CHOICES leads to those that `set_map_tile` can choose, in the order of
; their tiles, and these also have the address of the tile's cells.
.const _PLACE_TILE = 0, _PLACE_FLAGS = 4, _PLACE_CELLS = 8, _PLACE_BYTES = 12

.const TILE_SOLID = 1
; A record of `.objects`. Its name is an address and a length.
.const OBJECT_X = 0, OBJECT_Y = 4, OBJECT_WIDTH = 8, OBJECT_HEIGHT = 12, OBJECT_KIND = 16
.const OBJECT_TILE = 20, OBJECT_ID = 24, OBJECT_NAME = 28, OBJECT_NAME_LENGTH = 32
.const _OBJECT_PROPERTIES = 36, OBJECT_BYTES = 40
; An object's properties end with a key of 0.
.const _PROPERTY_KEY = 0, _PROPERTY_VALUE = 4, _PROPERTY_TEXT = 8, _PROPERTY_LENGTH = 12
.const _PROPERTY_BYTES = 16

; A shelf is the room that one screen has for sprites or for tiles. It gives out tiles from the
; start, and sub-palettes from 15 down. _SHELF_OWNERS has the palette that each of those holds.
.const _SHELF_BANK = 0, _SHELF_PALETTE = 4, _SHELF_NEXT = 8, _SHELF_END = 12, _SHELF_OWNERS = 16
.const _SHELF_BYTES = _SHELF_OWNERS + 16 * 4
.const _ART_TILE_BYTES = 32, _ART_PALETTE_BYTES = 512
.const _ART_RAM_START = 0x100000

; The routine whose arguments are being checked, and the cause of a fault as it is put together.
.var _art_caller, _art_caller_length, _art_cause_length
.buffer _art_cause, 200
; For each screen's 512 characters, the columns of padding at the right of the frame that is there.
.buffer _sprite_padding, 2 * 512

_sprite_shelves:
    .word BANK_SPU0U, palettes + 1 * _ART_PALETTE_BYTES, 0, 4 * 512
    .word 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0
    .word BANK_SPS0L, palettes + 4 * _ART_PALETTE_BYTES, 0, 4 * 118
    .word 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0
_tile_shelves:
    .word BANK_BGU0U, palettes + 0 * _ART_PALETTE_BYTES, 1, 1024
    .word 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0
    .word BANK_BGU0L, palettes + 3 * _ART_PALETTE_BYTES, 1, 1024
    .word 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0
; `forget_tiles` begins a new round on a screen.
_tile_rounds: .word 1, 1
; The place of every pixel that is outside a map.
_outside: .word _no_place
_no_place: .word -1, 0, 0

; Make sprite `id` anew from a sheet's first frame, with its top left corner at that pixel. It is
; in front of the maps and behind the text, and its hit box is the size of a frame.
show_sprite: ( id sheet x y -- )
    "show_sprite ( id sheet x y -- )" _art_routine
    pick 2 _KIND_SPRITES _expect_art  pick 3 100 "id" _expect_below
    .var .sheet, .area
    rot set .sheet
    pick 2  .sheet _load_sprites  0 0 1
    .sheet _padded_size  over over mul set .area  sys set_sprite
    .sheet _drawn_size mul .area ne
    if  pick 2  0 0 .sheet _drawn_size  1 255 sys set_hit_box  endif
    0 sys move_sprite  ret

; Change a sprite's picture to a frame, counted from 0, of the sheet that it was made from.
set_frame: ( id sheet frame -- )
    "set_frame ( id sheet frame -- )" _art_routine
    over _KIND_SPRITES _expect_art  pick 2 100 "id" _expect_below
    dup pick 2 _SHEET_FRAMES add load "frame" _expect_below
    over _padded_size mul 256 div 1 max  mul                ( -- id sheet characters )
    swap _load_sprites drop add  sys set_character  ret

; Show all the frames of a sprite's sheet in turn, for ever, each for `time` sixtieths of a second.
animate_sheet: ( id sheet time -- )
    "animate_sheet ( id sheet time -- )" _art_routine
    over _KIND_SPRITES _expect_art  pick 2 100 "id" _expect_below
    dup 1 lt if  "time" _begin_cause  "1 or more, not " _say  _say_number  _art_fail  endif
    over _SHEET_FRAMES add load 1 eq if
        "sheet" _begin_cause
        "2 frames or more, not 1; end its .sprites line with the width and height of one frame"
        _say  _art_fail
    endif
    pick 2 0 0 0 sys animate        ; One that is running would keep its first picture.
    pick 2 pick 2 0 set_frame
    swap _SHEET_FRAMES add load swap  0 sys animate  ret

; Mirror a sprite's picture in place, from left to right, or with a flag of 0 show it as drawn.
flip_sprite: ( id flag -- )
    "flip_sprite ( id flag -- )" _art_routine
    over 100 "id" _expect_below
    0 ne  swap  sprite_screen 1 and 100 mul add
    SPRITE_BYTES mul sprites add                            ( -- flag sprite )
    ; The hardware mirrors the padding too, so the home point moves by as much.
    over  over SPRITE_FLIP_ACROSS add load 0 ne  sub
    dup not if  drop drop drop ret  endif
    over SPRITE_CHARACTER add load _padding_at loadb  mul   ( -- flag sprite shift )
    over SPRITE_HOME_X add load add  over SPRITE_HOME_X add store
    SPRITE_FLIP_ACROSS add store  ret

; Where a sheet of sprites is, for `set_sprite` and `set_look`.
load_sprites: ( sheet -- character palette )
    "load_sprites ( sheet -- character palette )" _art_routine
    dup _KIND_SPRITES _expect_art
    _load_sprites  ret

; The map cell that shows a tileset's first 8x8 tile. Add 1 for the next, and so on.
load_tiles: ( tiles -- cell )
    "load_tiles ( tiles -- cell )" _art_routine
    dup _KIND_TILES _expect_art
    _load_set  ret

; Clear both layers, and give back all the screen's room for tiles and their colours.
forget_tiles: ( -- )
    0 0 0 63 63 0 sys fill_map  1 0 0 63 63 0 sys fill_map
    map_screen 1 and 4 mul _tile_rounds add  dup load 1 add  swap store
    1 _tile_shelf _SHELF_NEXT add store
    16 for i  0  _tile_shelf _SHELF_OWNERS add i 4 mul add  store  endfor
    ret

; Clear layer 0 (in front) or layer 1, and put a map in its top left corner.
show_map: ( map layer -- )
    "show_map ( map layer -- )" _art_routine
    over _KIND_MAP _expect_art  dup 2 "layer" _expect_below
    dup 0 0 63 63 0 sys fill_map
    0 0 put_map  ret

; Copy a map into a layer, with its top left corner in that cell, which may be outside the
; layer. What falls outside the layer's 64x64 cells is left out.
put_map: ( map layer column row -- )
    "put_map ( map layer column row -- )" _art_routine
    pick 3 _KIND_MAP _expect_art  pick 2 2 "layer" _expect_below
    .var .map, .layer, .column, .row, .left, .count, .offset
    set .row  set .column  set .layer  set .map
    .map _map_offset  set .offset
    .column 0 max  set .left
    .column .map _MAP_COLUMNS add load add  64 min  .left sub  set .count
    .row .map _MAP_ROWS add load add  64 min   .row 0 max   ( -- bottom y )
    begin  over over gt while
        .map  .left .column sub  pick 2 .row sub  _map_cell
        map_screen 1 and 2 mul .layer add MAP_BYTES mul  maps add
        pick 2 64 mul .left add 2 mul add                   ( -- bottom y from to )
        .count .offset _copy_map_row
        1 add
    repeat
    drop drop ret

; The number of the tile under a pixel of a map, or -1 where the map is empty or has ended.
map_tile: ( map x y -- tile )
    pick 2 _kind_of _KIND_MAP ne
    if  "map_tile ( map x y -- tile )" _art_routine  pick 2 _KIND_MAP _expect_art  endif
    _map_place load load  ret

; The flags of the tiles under a pixel of a map, or 0 where the map is empty or has ended.
map_flags: ( map x y -- flags )
    pick 2 _kind_of _KIND_MAP ne
    if  "map_flags ( map x y -- flags )" _art_routine  pick 2 _KIND_MAP _expect_art  endif
    _map_place load _PLACE_FLAGS add load  ret

; Change the tile under a pixel of a map, or empty the place with -1. The screen shows the change
; when the map is next put there. Outside the map, nothing happens.
set_map_tile: ( map x y tile -- )
    "set_map_tile ( map x y tile -- )" _art_routine
    pick 3 _KIND_MAP _expect_art
    .var .map, .x, .y, .choice, .across, .down
    pick 3 swap _find_choice set .choice  set .y  set .x  set .map
    .map .x .y _map_place  dup _outside eq if  drop ret  endif
    .choice swap store
    .map _MAP_TILE_WIDTH add load 3 shr set .across  .map _MAP_TILE_HEIGHT add load 3 shr set .down
    .x 3 shr  dup .across mod sub  set .x   .y 3 shr  dup .down mod sub  set .y
    .down for row
        .choice _PLACE_CELLS add load  row .across mul 2 mul add  .across 2 mul
        .map .x .y row add _map_cell  copy
    endfor
    ret

; The address of a record of `.objects`, counted from 0.
object_at: ( objects index -- object )
    OBJECT_BYTES mul add  ret

; An object's custom property as a number, or `default` if it has none. The key is a constant such
; as `things.property.speed`.
object_property: ( object key default -- value )
    rot rot _find_property  dup if  nip _PROPERTY_VALUE add load  else  drop  endif  ret

; An object's custom property as text, which is empty if it has none.
object_text: ( object key -- address length )
    _find_property  dup not if  0 ret  endif
    dup _PROPERTY_TEXT add load  swap _PROPERTY_LENGTH add load  ret

; Put a full picture on the graphics page that the screen shows, which starts behind all else.
show_picture: ( picture -- )
    "show_picture ( picture -- )" _art_routine
    dup _KIND_PICTURE _expect_art
    dup  draw_screen 1 and 3 mul 2 add _ART_PALETTE_BYTES mul palettes add  _copy_colours
    _PICTURE_PIXELS add  PAGE_BYTES
    draw_screen 1 and 4 mul shown_pages add load 3 and  PAGE_BYTES mul pages add  copy  ret

_art_routine: ( address length -- )
    set _art_caller_length  set _art_caller  ret

_expect_art: ( value kind -- )
    over _kind_of  over eq if  drop drop ret  endif
    "art" _begin_cause  _say_kind  ", not " _say
    dup _kind_of _KIND_SPRITES sub 4 ltu
    if  _kind_of _say_kind  else  "the number " _say  _say_number  endif
    _art_fail

_expect_below: ( value limit address length -- )
    pick 3 pick 3 ltu if  drop drop drop drop ret  endif
    _begin_cause  "from 0 to " _say  1 sub _say_number  ", not " _say
    dup _kind_of _KIND_SPRITES sub 4 ltu
    if  _kind_of _say_kind  else  _say_number  endif
    _art_fail

_kind_of: ( value -- kind )
    ; Art lies between the hardware and the buffers. Any other value may not be an address at all.
    dup _ART_RAM_START sub  [_art_cause - _ART_RAM_START] ltu
    if  load  else  drop 0  endif  ret

_begin_cause: ( address length -- )
    0 set _art_cause_length
    _art_caller _art_caller_length _say  ": the " _say  _say  " must be " _say  ret

_say_kind: ( kind -- )
    dup _KIND_SPRITES eq if  "a sheet from .sprites" _say  endif
    dup _KIND_TILES eq if  "a tileset from .tiles" _say  endif
    dup _KIND_PICTURE eq if  "a picture from .picture" _say  endif
    _KIND_MAP eq if  "a map from .map" _say  endif
    ret

_say_number: ( n -- )
    ; The digits come from the negative, because the lowest number has no positive.
    dup 0 lt if  "-" _say  else  0 swap sub  endif
    _say_digits  ret

_say_digits: ( negative -- )
    dup -10 le if  dup 10 div _say_digits  endif
    "0123456789" drop  swap 10 mod sub  1 _say  ret

_say: ( address length -- )
    _art_cause _art_cause_length add
    over _art_cause_length add set _art_cause_length  copy  ret

_art_fail: ( -- never )
    _art_cause _art_cause_length fail

_load_sprites: ( sheet -- character palette )
    dup  sprite_screen 1 and 4 mul add _SHEET_PLACES add load   ( -- sheet place )
    dup 0 lt if
        drop  dup _load_sheet
        over over 4095 and 4 div _note_padding
    endif
    nip  dup 4095 and 4 div  swap 12 shr  ret

_note_padding: ( sheet character -- )
    _padding_at  over _SHEET_LENGTH add load [4 * _ART_TILE_BYTES] div
    rot  dup _padded_size drop  swap _SHEET_WIDTH add load sub  fill  ret

_padding_at: ( character -- address )
    511 and  sprite_screen 1 and 512 mul add  _sprite_padding add  ret

_drawn_size: ( sheet -- width height )
    dup _SHEET_WIDTH add load  swap _SHEET_HEIGHT add load  ret

_padded_size: ( sheet -- width height )
    dup _SHEET_LENGTH add load add _SHEET_TILES add  dup load  swap 4 add load  ret

_map_cell: ( map column row -- address )
    pick 2 _MAP_COLUMNS add load mul add  2 mul add  _MAP_CELLS add  ret

_map_offset: ( map -- n )
    _MAP_SET add load _load_set  1 sub  ret

_map_place: ( map x y -- address )
    over over or 0 lt if  drop drop drop _outside ret  endif
    pick 2 _MAP_TILE_HEIGHT add load div  swap pick 2 _MAP_TILE_WIDTH add load div
    over pick 3 _MAP_PLACE_ROWS add load lt  over pick 4 _MAP_PLACE_COLUMNS add load lt  and
    not if  drop drop drop _outside ret  endif              ( -- map row column )
    swap pick 2 _MAP_PLACE_COLUMNS add load mul add  4 mul  swap _MAP_PLACES add load add  ret

_find_choice: ( map tile -- record )
    .var .wanted
    set .wanted  dup _MAP_CHOICES add load  swap _MAP_CHOICE_COUNT add load
    dup not if
        "set_map_tile needs tiles whose sides are multiples of 8, and no layer offset or tint" fail
    endif
    begin  dup 1 gt while                                   ( -- first count )
        dup 1 shr  rot over _PLACE_BYTES mul over add       ( -- count half first middle )
        dup load .wanted le if  nip rot rot sub  else  drop rot drop swap  endif
    repeat
    drop  dup load .wanted eq if  ret  endif
    0 set _art_cause_length  "set_map_tile: tile " _say  .wanted _say_number
    " was not kept; draw it on a spare layer, and give that layer a .map. " _say
    "It must fit in one place" _say  _art_fail

_find_property: ( object key -- address )
    swap _OBJECT_PROPERTIES add load
    begin  dup load while
        over over load eq if  nip ret  endif
        _PROPERTY_BYTES add
    repeat
    drop drop 0 ret

_copy_map_row: ( from to count offset -- )
    .var .row_end, .cell_offset
    set .cell_offset  2 mul over add  set .row_end
    begin  dup .row_end lt while
        over loadh  dup if  .cell_offset add  endif  over storeh
        2 add swap 2 add swap
    repeat
    drop drop ret

_load_sheet: ( sheet -- place )
    .var .sheet, .shelf
    set .sheet  sprite_screen 1 and  dup _SHELF_BYTES mul _sprite_shelves add  set .shelf
    4 mul .sheet add _SHEET_PLACES add                      ( -- where_noted )
    dup load 0 ge if  load ret  endif
    .sheet _SHEET_TILES add  .sheet _SHEET_LENGTH add load  .shelf _copy_tiles
    dup 0 lt if  "This screen has no room left for these sprites" fail  endif
    .sheet _ART_PALETTE add load 1 .shelf _claim_sub_palettes
    dup 0 lt if  "This screen has no palette left: it holds 16 for sprites" fail  endif
    .sheet  over 32 mul .shelf _SHELF_PALETTE add load add  _copy_colours
    12 shl add  dup rot store  ret

_tile_shelf: ( -- shelf )
    map_screen 1 and _SHELF_BYTES mul _tile_shelves add  ret

_load_set: ( tiles -- cell )
    .var .tiles, .noted, .round, .first
    set .tiles  map_screen 1 and  dup 8 mul .tiles add _SET_PLACES add  set .noted
    4 mul _tile_rounds add load  set .round
    .noted load .round eq if  .noted 4 add load ret  endif
    .tiles _SET_TILES add  .tiles _SET_LENGTH add load  _tile_shelf _copy_tiles
    dup 0 lt
    if  "This screen has no room left for these tiles; forget_tiles gives it back" fail  endif
    .tiles _SET_PALETTES add load  .tiles _SET_PALETTE_COUNT add load  _tile_shelf
    _claim_sub_palettes  dup set .first  0 lt
    if  "This screen has no palette left for these tiles; forget_tiles gives them back" fail  endif
    ; Entry 0 is transparent, and those after the last in use may be the text's, so both stay.
    .tiles _SET_PALETTE_COUNT add load for i
        .tiles _SET_PALETTES add load i 32 mul add 2 add
        .tiles _SET_LAST_COLOURS add load i add loadb 2 mul
        _tile_shelf _SHELF_PALETTE add load .first i add 32 mul add 2 add  copy
    endfor
    .first 12 shl add  dup .noted 4 add store  .round .noted store  ret

_copy_tiles: ( address length shelf -- first )
    ; The result is -1 if there is no room.
    .var .to
    set .to  dup _ART_TILE_BYTES div .to _SHELF_NEXT add load add   ( -- address length next )
    dup .to _SHELF_END add load gt if  drop drop drop -1 ret  endif
    .to _SHELF_NEXT add load  swap .to _SHELF_NEXT add store
    rot rot  pick 2 _ART_TILE_BYTES mul .to _SHELF_BANK add load add  copy  ret

_claim_sub_palettes: ( palettes count shelf -- first )
    ; This is the highest run in which each is free or has these colours, or -1 if there is none.
    .var .colours, .count, .owners
    _SHELF_OWNERS add set .owners  set .count  set .colours
    16 .count sub
    begin  dup 0 ge while
        1  .count for i                                     ( -- first fits )
            over i add 4 mul .owners add load  dup not  swap .colours i 32 mul add eq  or  and
        endfor
        if
            .count for i  .colours i 32 mul add  over i add 4 mul .owners add  store  endfor
            ret
        endif
        1 sub
    repeat
    ret

_copy_colours: ( art entries -- )
    ; Entry 0 is transparent, and those after the last in use may be the text's, so both stay.
    over _ART_PALETTE add load 2 add  rot _ART_LAST_COLOUR add load 2 mul  rot 2 add  copy  ret

.test "flip_sprite goes by sprite_screen", 130
    1 set sprite_screen  3 5 flip_sprite
    [sprites + 103 * SPRITE_BYTES + SPRITE_FLIP_ACROSS] load 1 expect
    [sprites + 3 * SPRITE_BYTES + SPRITE_FLIP_ACROSS] load 0 expect
.endtest

.test "a map's places give tiles and flags, and can be changed", 1500
.choices:   .word -1, 0, .blank,  4, TILE_SOLID, .wall
.blank:     .half 0, 0
.wall:      .half 7, 8
.places:    .word .choices, .choices + _PLACE_BYTES
.level:     .word _KIND_MAP, 0, 4, 1, 16, 8, 2, 1, .places, .choices, 2
            .half 0, 0, 7, 8
    .level 15 7 map_tile -1 expect  .level 16 0 map_tile 4 expect
    .level 32 0 map_tile -1 expect  .level 31 7 map_flags TILE_SOLID expect
    .level 9 3 4 set_map_tile
    .level 0 0 map_flags TILE_SOLID expect  .level 1 0 _map_cell loadh 8 expect
.endtest

.test "a padded sprite is mirrored in place", 1000
.sheet: .word _KIND_SPRITES, palettes, 0, 128, 5, 7, 1, -1, -1
    .repeat 32
        .word 0
    .endrepeat
        .word 8, 8
    0 .sheet 0 0 show_sprite  [sprites + SPRITE_BOX_WIDTH] load 5 expect
    0 1 flip_sprite  [sprites + SPRITE_HOME_X] load 3 expect
    0 0 flip_sprite  [sprites + SPRITE_HOME_X] load 0 expect
.endtest
