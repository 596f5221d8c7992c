; Ralf Nieuwenhuijsen's MaZeR, by the very code of mazer.asm.
;
; It builds where most others dig. Lines of wall wander over open ground, and stop before
; they touch another wall, so nothing is ever shut in. A line that starts on its own is an
; island, and the way around an island is a loop.

.include "../mazer.asm"

mazer: ( -- )
    jump build_maze

; mazer.asm asks this between its steps.
carry_on: ( -- flag )
    1 ret
