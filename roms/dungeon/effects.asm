; Short-lived pictures on the floor: numbers that rise, smoke, sparks and bolts.

; It moves in sixteenths of a pixel, and shows its `pictures` in turn, over `span` frames.
.record Effect x, y, dx, dy, picture, pictures, span, left
.const MOST_EFFECTS = 12, FLASH_FRAMES = 8
.buffer effects, MOST_EFFECTS * sizeof(Effect)
.var this_effect = effects      ; the latest; a new one takes the place of the oldest

.macro effects_own field
    this_effect field add
.endmacro

start_effect: ( place picture pictures span -- )
    this_effect sizeof(Effect) add effects sub  sizeof(effects) mod  effects add  set this_effect
    this_effect sizeof(Effect) 0 fill
    dup effects_own Effect.span store  effects_own Effect.left store
    effects_own Effect.pictures store  effects_own Effect.picture store
    pixel_of  16 mul effects_own Effect.y store  16 mul effects_own Effect.x store  ret

puff: ( place picture -- )
    3 18 jump start_effect

show_harm: ( harm -- )
    FLASH_FRAMES set_its Actor.flash
    its Actor.place swap 9 min PICTURE_DIGITS add 1 32 start_effect
    -9 effects_own Effect.dy store
    its Actor.place PICTURE_SLASH 3 9 jump start_effect

throw_bolt: ( -- )
    its Actor.place PICTURE_BOLT 3 8 start_effect
    hero_place pixel_of  its Actor.place pixel_of
    rot swap sub 2 mul effects_own Effect.dy store  sub 2 mul effects_own Effect.dx store  ret

draw_effects: ( -- )
    this_effect
    MOST_EFFECTS for index
        index sizeof(Effect) mul effects add  set this_effect
        effects_own Effect.left load if  draw_effect  endif
    endfor
    set this_effect  ret

draw_effect: ( -- )
    effects_own Effect.x drift  effects_own Effect.y drift
    effects_own Effect.span load  effects_own Effect.left load sub
    effects_own Effect.pictures load mul  effects_own Effect.span load div
    effects_own Effect.picture load add  draw_bright
    effects_own Effect.left  dup load 1 sub swap store  ret

; Add to a coordinate its speed, which lies as far after it as `dx` does after `x`.
drift: ( address -- pixels )
    dup load  over Effect.dx add load add  dup rot store  4 sar  ret
