; Graphics pages. Each screen remembers its own drawing page.

.var brush
drawing_pages: .word 0, 1

use_graphics: ( screen -- )
    2 .fault_note "screen" below  dup set draw_screen  4 mul
    drawing_pages add load set draw_page  ret

choose_pages: ( screen drawn shown -- )
    4 .fault_note "shown" below  rot 2 .fault_note "screen" below
    rot 4 .fault_note "drawn" below                 ( -- shown screen drawn )
    over 4 mul drawing_pages add store
    swap over 4 mul shown_pages add store
    jump use_graphics

set_page_depth: ( depth -- )
    4 .fault_note "depth" below  draw_screen 4 mul page_depths add store  ret

clear_page: ( colour -- )
    draw_xor  0 set draw_xor
    0 0 255 191 pick 5 sys fill_box  set draw_xor  drop ret

pixel: ( page x y -- address )
    8 shl add  swap PAGE_BYTES mul add  pages add  ret

on_page: ( x y -- x y flag )
    over 256 ltu  over 192 ltu  and  ret

get_pixel: ( page x y -- colour )
    rot 4 .fault_note "page" below rot rot
    on_page if  pixel loadb  else  drop drop drop -1  endif
    ret

set_pixel: ( x y colour -- )
    256 .fault_note "colour" below  draw_page pick 3 pick 3
    on_page if
        pixel  draw_xor if  dup loadb rot xor swap  endif  storeb
    else
        drop drop drop drop
    endif
    drop drop ret

; GPUTCHR also copies the tile's sub-palette over that part of the graphics palette.
put_tile: ( x y bank length tile palette scale -- )
    .var .palette, .scale
    set .scale  16 .fault_note "palette" below set .palette
    pick 2 pick 2 rot tile_address                  ( -- x y bank length tile )
    rot loadb capital 'S' eq  rot drop              ( -- x y tile is_sprite )
    pick 3 pick 3 pick 3 .palette .scale sys stamp
    if  sprite_screen 3 mul 1 add  else  map_screen 3 mul  endif  sub_palette
    32  draw_screen 3 mul 2 add sub_palette  copy
    drop drop drop ret
sub_palette: ( palette -- address )
    16 mul put_tile.palette add 32 mul palettes add  ret

reset_display: ( -- )
    SHOW_ALL set visible  0 set pen  clear_screens  0 set draw_xor
    reset_palettes  icons sizeof(icons) 0 fill
    1 reset_screen  0
reset_screen: ( screen -- )
    dup reset_maps  dup set sprite_screen  0 99 sys clear_sprites
    dup dup choose_pages  0 set brush  0 clear_page  3 set_page_depth
    ret
