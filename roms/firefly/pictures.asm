; Turns the text of art.asm into palettes and tiles, and shows its pictures as sprites or in a map.

.const TILE_BYTES = 32, PALETTE_BYTES = 512, HEADER_BYTES = 20

; The picture that was chosen last: a copy of its header.
.var columns_wide, rows_high, frame_count, sub_palette, first_tile

choose: ( picture -- )
    HEADER_BYTES &columns_wide copy  ret

; Both screens get the same colours, for maps, sprites and graphics alike.
load_colours: ( -- )
    0 begin
        dup 9 div 16 mul  over 9 mod add  1 add  2 mul palettes add     ( -- index entry )
        over 7 mul colours add  6  sys set_colour
        1 add  dup [sizeof(colours) / 7] eq
    until drop
.repeat 5, n
    palettes PALETTE_BYTES [palettes + (n + 1) * PALETTE_BYTES] copy
.endrepeat
    ret

; Likewise the same tiles, so that a picture has one number wherever it is used.
load_pictures: ( -- )
    .var .tiles = 4
    BANK_BGU0U TILE_BYTES 0 fill                                        ; for a map's empty cells
    pictures begin  dup load while                                      ( -- picture )
        .tiles over 16 add store
        dup choose  HEADER_BYTES add
        columns_wide rows_high mul frame_count mul                      ( -- text count )
        0 begin
            pick 2 over find_tile  .tiles TILE_BYTES mul BANK_BGU0U add  pack_tile
            .tiles 1 add  set .tiles
            1 add  over over eq
        until drop
        64 mul add
    repeat drop
    BANK_BGU0U .tiles TILE_BYTES mul                                    ( -- from length )
    over over BANK_BGU0L copy  BANK_SPU0U copy
    BANK_BGU0U [512 * TILE_BYTES] BANK_SPS0L copy                       ; all that it has room for
    ret

; Tiles are numbered across a frame, then down it, and then on through the next frame.
find_tile: ( text n -- corner )
    dup columns_wide div                                                ( -- text n strip )
    dup rows_high mod  frame_count mul 8 mul  swap rows_high div add
    columns_wide mul  swap columns_wide mod add  8 mul add  ret

; Four characters to four pixels. The low half of a digit's code is its value, and a blank's is 0.
.macro squeeze
    load 0x0F0F0F0F and  dup 4 shr or  0x00FF00FF and  dup 8 shr or
.endmacro

pack_tile: ( corner tile -- )
    .var .tile, .stride
    set .tile  columns_wide frame_count mul 8 mul  set .stride
.repeat 8, y
    dup squeeze  .tile [4 * y] add storeh
    dup 4 add squeeze  .tile [4 * y + 2] add storeh
    .stride add
.endrepeat
    drop ret

; Make a sprite whose place is its middle. It is in front of the maps, and behind the text.
show: ( id picture x y -- )
    rot choose
    pick 2  first_tile 4 div  sub_palette 0 0 1  columns_wide 8 mul  rows_high 8 mul  sys set_sprite
    pick 2  columns_wide 4 mul  rows_high 4 mul  sys set_home
    0 sys move_sprite  ret

; Put the chosen picture into a map, with its top left corner in that cell.
plant: ( map column row -- )
    64 mul add  2 mul add
    0 begin                                                             ( -- corner n )
        dup first_tile add  sub_palette 12 shl add
        over columns_wide div 64 mul  pick 2 columns_wide mod add  2 mul  pick 3 add  storeh
        1 add  dup columns_wide rows_high mul eq
    until
    drop drop ret
