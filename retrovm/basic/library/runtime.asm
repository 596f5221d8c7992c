; The runtime of compiled BASIC. A number is one cell, in 20.12 fixed point or, where a picture
; calls it a count, a code or a position, a plain integer. A string is an address and a length.
; Names that start with _ are the compiler's.

.include "../console.asm"
.include "errors.asm"
.include "control.asm"
.include "strings.asm"
.include "order.asm"
.include "numbers.asm"
.include "arrays.asm"
.include "sort.asm"
.include "data.asm"
.include "text.asm"
.include "input.asm"
.include "lines.asm"
.include "time.asm"
.include "graphics.asm"
.include "tiles.asm"
.include "maps.asm"
.include "sprites.asm"
.include "sound.asm"
.include "files.asm"
.include "start.asm"
