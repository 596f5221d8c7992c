; What the hero does: walk, strike, and pick things up.

.var most_health, strength, riches, has_key, turns
.const FIRST_HEALTH = 16, FIRST_STRENGTH = 2, HEART_HEALTH = 4, STAIRS_HEALING = 8

new_hero: ( -- )
    actors sizeof(actors) 0 fill  pack sizeof(pack) 0 fill
    FIRST_HEALTH set most_health  FIRST_HEALTH heal  FIRST_STRENGTH set strength
    0 set riches  0 set turns  0 set depth
    2 POTION count_at storeb  ret

heal: ( health -- )
    hero_health add  most_health min  [hero + Actor.health] store  ret

is_leaving: ( -- flag )
    hero_place stairs eq  has_key and  ret

; Step that way, or strike what stands there. A wall costs no turn.
go: ( step -- took_a_turn )
    hero set it  hero_place add
    dup is_open not if  drop 0 ret  endif
    dup monster_at if
        dup lunge_at  monster_at set it
        SOUND_STRIKE sound  strength wound  show_turn  1 ret
    endif
    move_it  footstep  pick_up  1 ret

; Harm the monster `it`, which wakes it.
wound: ( harm -- )
    hurt_it
    its Actor.mood HUNTING max  set_its Actor.mood
    its Actor.health if  its Actor.kind SLIME eq jnz split  ret  endif
    Kind.health trait riches add  set riches
    say_it " falls." print  its Actor.place PICTURE_SMOKE puff  ret

pick_up: ( -- )
    hero_place things add loadb
    dup NOTHING eq  over STEPS eq or  over EMBER eq or if  drop ret  endif
    dup GRATE ge if  drop  "Locked. Find this floor's key." say  SOUND_NO jump sound  endif
    NOTHING hero_place things add storeb
    dup GOLD eq jnz take_gold  dup KEY eq jnz take_key
    dup count_at  dup loadb 1 add swap storeb
    SOUND_FIND sound  jump describe

take_gold: ( thing -- )
    drop  depth 10 mul  dup riches add set riches
    "You find " say  print_number  " gold." print  SOUND_GOLD jump sound

take_key: ( thing -- )
    drop  1 set has_key
    stairs things add  dup loadb 1 add swap storeb  ; a grate becomes steps, and a cage the Ember
    stairs learn
    "The key! Its lock is charted." say  SOUND_KEY jump sound

; Between floors, the hero may have one of these.
take_blade: ( -- )
    strength 1 add set strength  ret

take_heart: ( -- )
    most_health HEART_HEALTH add set most_health  most_health jump heal

.test "healing stops at the most that the hero can have"
    new_hero  3 [hero + Actor.health] store
    5 heal  hero_health 8 expect  50 heal  hero_health FIRST_HEALTH expect
.endtest
