; Tiles and colours, by the names of their banks and palettes.

tile_address: ( bank length tile -- address )
    256 .fault_note "tile" below 32 mul  rot rot sys find_bank  add  ret

define_tile: ( bank length tile digits length -- )
    pick 4 pick 4 pick 4 tile_address  rot rot sys set_tile  drop drop drop ret

palette_entry: ( palette length entry -- address )
    256 .fault_note "colour" below 2 mul  rot rot sys find_palette  add  ret

set_palette_entry: ( palette length entry digits length -- )
    pick 4 pick 4 pick 4 palette_entry  rot rot sys set_colour  drop drop drop ret

reset_palettes: ( -- )
    palettes sizeof(palettes) sys restore  ret
