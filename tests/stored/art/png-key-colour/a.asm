.include "art.asm"
.sprites s, "a.png", "#FF00FF"
main: 0 s 0 0 show_sprite  begin wait repeat
