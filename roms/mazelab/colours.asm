; The palettes. Text has 16 inks. Three of them never change, and the others are first the
; lights of the growing mazes, and then the bands of the flood.

.const TEXT_INK = 0, FLOOR_INK = 14, WALL_INK = 15

.enum GLARE = 1, GLOW, EMBER, TRAIL_INK, NEW_WALL, YOUNG_WALL, OLDER_WALL, MARK_INK, NEW_MARK
growth_colours:
    .word 0xFFFFFF, 0xFFE680, 0xE8C078, 0xF09040, 0xB0FFFF, 0x30C8F0, 0x2870B0, 0xE04890, 0xFF98C8

; For each look, a change's inks from when it is new to when it has settled.
.const SHADES = 4
shade_inks:
    .byte GLARE,    GLOW,       EMBER,      FLOOR_INK   ; AS_PASSAGE
    .byte GLARE,    GLOW,       EMBER,      TRAIL_INK   ; AS_TRAIL
    .byte NEW_WALL, YOUNG_WALL, OLDER_WALL, WALL_INK    ; AS_ROCK
    .byte NEW_MARK, MARK_INK,   MARK_INK,   MARK_INK    ; AS_MARKED

.const FIRST_BAND = 1, BANDS = 12, FOAM_INK = 13
flood_colours:
    .word 0xF8D030, 0xFFB030, 0xFF8C40, 0xFC6858, 0xF04880, 0xD040B0
    .word 0xA048D8, 0x7060F0, 0x4888F8, 0x30B0F0, 0x30D8D0, 0x60F0A0
    .word 0xFFFFFF

; The graphics pages have a palette of their own, which follows those of the text and the sprites.
.const PAGE_INKS = 32
.enum CARD = 0, EDGE, DIM, BRIGHT, ACCENT
page_colours:
    .word 0x0C0E20, 0x485080, 0xA0A8D0, 0xFFFFFF, 0xFFC040

set_up_colours: ( -- )
    0x0C0E20 0 set_entry                                ; the backdrop
    0xFFFFFF TEXT_INK set_ink  0x7884B4 FLOOR_INK set_ink  0x1C2040 WALL_INK set_ink
    page_colours [sizeof(page_colours)] PAGE_INKS  jump set_inks

use_growth_colours: ( -- )
    growth_colours [sizeof(growth_colours)] GLARE  jump set_inks

use_flood_colours: ( -- )
    flood_colours [sizeof(flood_colours)] FIRST_BAND  jump set_inks

; A wave of light runs along the flood, again and again. Only the palette changes.
shimmer: ( -- )
    BANDS for band
        band 4 mul flood_colours add load
        frame  band 6 mul sub  127 and  16 sub abs      ( -- rgb frames_from_crest )
        16 swap sub  0 max  2 div  lighten
        band FIRST_BAND add  set_ink
    endfor
    ret

; Go some sixteenths of the way to white, in all three channels at once.
lighten: ( rgb sixteenths -- rgb )
    over 0xFFFFFF xor  4 shr 0x0F0F0F and  mul add  ret

set_inks: ( table bytes first_ink -- )
    swap 4 div for i
        over i 4 mul add load  over i add  set_ink
    endfor
    2drop ret

; The font is drawn in the last colour of a sub-palette.
entry_of: ( ink -- entry )
    16 mul 15 add  ret

set_ink: ( rgb ink -- )
    entry_of  jump set_entry

; Set an entry of both screens' palettes. It has five bits each of red, green and blue.
set_entry: ( rgb entry -- )
    .const SCREEN_PALETTES = 3 * 256 * 2
    2 mul palettes add  swap
    dup 19 shr  over 11 shr 31 and 5 shl or  swap 3 shr 31 and 10 shl or
    swap  2dup storeh  SCREEN_PALETTES add storeh  ret
