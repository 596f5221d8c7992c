; The scenery is one picture, 48 rows of cells high. Both screens have the same two maps, and
; the lower looks at them from 192 pixels further down. Behind the maps, the sky stands still.

.const FRONT = maps, BACK = maps + MAP_BYTES
.const SKY_BAND = 24

; A picture, its map, column and row, and how many times it goes across and down.
beds:
    .word cloud, BACK, 19, 8, 1, 1,         cloud, BACK, 38, 4, 1, 1
    .word cloud, BACK, 54, 10, 1, 1,        fence, BACK, 0, 40, 32, 1
    .word soil, BACK, 0, 44, 64, 2
    .word crown, BACK, 0, 14, 1, 1,         trunk, BACK, 5, 22, 1, 9,       bush, BACK, 3, 40, 1, 1
    .word crown, BACK, 22, 16, 1, 1,        trunk, BACK, 27, 24, 1, 8,      bush, BACK, 25, 40, 1, 1
    .word crown, BACK, 42, 12, 1, 1,        trunk, BACK, 47, 20, 1, 10,     bush, BACK, 45, 40, 1, 1
    .word grass, FRONT, 0, 44, 16, 1,       soil, FRONT, 0, 46, 64, 2
    .word allium, FRONT, 15, 20, 1, 1,      stem, FRONT, 16, 24, 1, 5,      tuft, FRONT, 16, 44, 1, 1
    .word allium, FRONT, 39, 16, 1, 1,      stem, FRONT, 40, 20, 1, 6,      tuft, FRONT, 40, 44, 1, 1
    .word allium, FRONT, 43, 36, 1, 1,      stem, FRONT, 44, 40, 1, 1,      tuft, FRONT, 44, 44, 1, 1
    .word foxglove, FRONT, 2, 36, 1, 1,     stem, FRONT, 2, 40, 1, 1,       tuft, FRONT, 2, 44, 1, 1
    .word foxglove, FRONT, 4, 40, 1, 1,     tuft, FRONT, 4, 44, 1, 1
    .word foxglove, FRONT, 28, 36, 1, 1,    stem, FRONT, 28, 40, 1, 1,      tuft, FRONT, 28, 44, 1, 1
    .word foxglove, FRONT, 24, 40, 2, 1,    tuft, FRONT, 24, 44, 2, 1
    .word foxglove, FRONT, 56, 40, 1, 1,    tuft, FRONT, 56, 44, 1, 1
    .word toadstools, FRONT, 10, 43, 1, 1,  toadstools, FRONT, 50, 43, 1, 1

plant_garden: ( -- )
    .var .picture, .map, .column, .row, .across, .down
    beds begin
        dup 24 &.picture copy  .picture choose
        .across .down mul begin  1 sub                      ( -- bed n )
            .map  over .across mod columns_wide mul .column add
            pick 2 .across div rows_high mul .row add  plant
        dup not until drop
        24 add  dup [beds + sizeof(beds)] eq
    until drop
    maps [2 * MAP_BYTES] [maps + 2 * MAP_BYTES] copy
    ret

; The back layer goes at half the speed of the front, which makes it seem further away.
scroll_garden: ( pixels -- )
.repeat 2, screen
    screen set map_screen
    0 over [192 * screen] 0 sys scroll_map
    1 over 2 div [192 * screen] 0 sys scroll_map
.endrepeat
    drop ret

paint_sky: ( -- )
    1 set draw_page  [16 * LOW_SKY] shade_page  20 64 scatter_stars
    0 set draw_page  [16 * HIGH_SKY] shade_page  90 192 scatter_stars
    204 52 34 [16 * MOON + 1] disc  204 52 28 [16 * MOON + 2] disc
    204 52 23 [16 * MOON + 3] disc  204 52 19 [16 * MOON + 4] disc
    197 46 4 [16 * MOON + 5] disc  211 58 5 [16 * MOON + 5] disc  199 61 2 [16 * MOON + 5] disc
    ret

; Eight bands of colour. A line of the next band in each softens the edges.
shade_page: ( colour -- )
    0 begin  swap 1 add swap                                ( -- colour y )
        0 over  255 over SKY_BAND add  pick 5  sys fill_box
        SKY_BAND add
        0 over 2 sub  255 over  pick 5 1 add  sys line
        dup 192 eq
    until
    drop drop ret

scatter_stars: ( count rows -- )
    begin
        2 rnd [16 * MOON + 6] add                           ( -- count rows colour )
        over rnd 256 mul  256 rnd add  draw_page PAGE_BYTES mul add  pages add  storeb
        swap 1 sub swap  over not
    until
    drop drop ret

disc: ( x y radius colour -- )
    pick 3 pick 3 pick 3 pick 3  0 360 sys arc
    nip dup sys paint  ret
