; DUNGEON: seven floors down to the Ember. Harry Hardjono wrote his maze "to use on D&D type
; of game", and this is that game. Every floor is dug by the very code of maze.asm.
;
; The rules know nothing of time: a turn is worked out at once, and then shown for a few frames.
; Chance only builds the floors. A blow always lands, and always does the same harm.

.title "Dungeon"
.clock 500000

.param number = 0, 0, LAST_NUMBER, "The same number gives the same dungeon. 0 picks one."
.const LAST_NUMBER = 9999

.include "art.asm"
.include "widgets.asm"

; The rules.
.include "dungeon/places.asm"
.include "dungeon/floors.asm"
.include "dungeon/actors.asm"
.include "dungeon/furnish.asm"
.include "dungeon/sight.asm"
.include "dungeon/hero.asm"
.include "dungeon/monsters.asm"
.include "dungeon/pack.asm"
.include "dungeon/save.asm"

; What the player sees, hears and does.
.include "dungeon/walls.asm"
.include "dungeon/light.asm"
.include "dungeon/scene.asm"
.include "dungeon/effects.asm"
.include "dungeon/chart.asm"
.include "dungeon/status.asm"
.include "dungeon/controls.asm"
.include "dungeon/screens.asm"
.include "dungeon/music.asm"


main: ( -- never )
    number not if  LAST_NUMBER rnd 1 add  set number  endif
    set_up_screens
new_game: ( -- never )
    title jnz enter_floor
    new_hero
next_floor: ( -- never )
    depth 1 add  set depth
    announce_floor  build_floor  save_run
enter_floor: ( -- never )
    show_floor
    is_leaving jnz leave_floor

; One turn: the hero acts, the monsters answer, and both are shown.
turn: ( -- never )
    begin  obey not while  save_if_idle  next_frame  repeat
    turns 1 add  set turns
    is_leaving jnz leave_floor
    look_around  move_monsters  note_danger
    hero_health 0 le jnz lose
    save_if_due  show_turn
    jump turn

; The run is saved on the stairs, so until the next floor is dug it resumes at the gifts.
leave_floor: ( -- never )
    save_run  show_turn
    depth FLOOR_COUNT eq jnz win
    SOUND_STAIRS sound  STAIRS_HEALING heal  offer_gifts
    jump next_floor

lose: ( -- never )
    forget_run  show_turn  show_death
    jump new_game

win: ( -- never )
    forget_run  show_ending
    number LAST_NUMBER mod 1 add  set number
    jump new_game
