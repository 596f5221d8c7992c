; The few things about sprites that need no service.

sprite_index: ( id -- index )
    100 .fault_note "id" below  sprite_screen 100 mul add  ret

sprite_changes: ( id -- bits )
    sprite_index SPRITE_BYTES mul  [sprites + SPRITE_RUNNING] add load  ret

sprite_variable: ( id n -- address )
    8 .fault_note "index" below 4 mul  swap sprite_index
    dup SPRITE_BYTES mul  [sprites + SPRITE_ACTIVE] add load
    not if  .fault_note "id" refuse_sprite  endif
    32 mul add  sprite_variables add  ret

; Unlike SPHIT, this leaves SPHITNO as it was.
sprites_hit: ( id other -- flag )
    hit_sprite rot rot  dup sys hits_sprites  swap set hit_sprite  ret
