; Turns buttons and taps into the hero's acts. A press during a turn is kept for the next.
; Holding a direction and walking to a goal both stop at danger, so haste costs no health.

.const D_PAD = 15, HOLD_FRAMES = 12
.var presses                    ; those that have not been obeyed yet
.var last_way, last_way_frame   ; the direction that was pressed last, and when
.var goal                       ; the place that was tapped on the chart, or 0

note_input: ( -- )
    pressed not if  ret  endif
    pressed set presses  0 set goal
    4 for way  pressed way shr 1 and if  way set last_way  frame set last_way_frame  endif  endfor
    ret

forget_input: ( -- )
    0 set presses  0 set goal  new_tap drop  ret

obey: ( -- took_a_turn )
    presses  0 set presses
    dup D_PAD and if  drop  last_way step_of jump go  endif
    dup BUTTON_A and if  drop jump use_chosen  endif
    dup BUTTON_B and if  drop 1 ret  endif
    dup BUTTON_L and if  -1 choose_next  endif
    dup [BUTTON_R | BUTTON_Y] and if  1 choose_next  endif
    [BUTTON_X | BUTTON_START] and if  save_run  show_help  draw_lower_screen  endif
    new_tap jnz obey_tap
    in_danger if  0 set goal  0 ret  endif
    goal jz keep_walking
    has_news if  0 set goal  0 ret  endif
    jump walk_to_goal

choose_next: ( by -- )
    chosen POTION sub add  PACK_SLOTS add PACK_SLOTS mod  POTION add  set chosen
    chosen describe  SOUND_CHOOSE sound  jump draw_status

; Of two held directions the later comes first, so the hero takes the next turning.
keep_walking: ( -- took_a_turn )
    frame last_way_frame sub HOLD_FRAMES lt if  0 ret  endif
    4 for tried
        last_way tried add 3 and
        buttons over shr 1 and  over step_of hero_place add is_clear  and
        if  step_of jump go  endif
        drop
    endfor
    0 ret

obey_tap: ( -- took_a_turn )
    0 set goal
    PACK_SLOTS for slot
        [PACK_COLUMN - 1] slot SLOT_ROWS mul PACK_ROW add 8 SLOT_ROWS stylus_in
        if  slot POTION add set chosen  draw_status  jump use_chosen  endif
    endfor
    0 1 [PACK_COLUMN - 1] 18 stylus_in not if  0 ret  endif
    tapped_place  dup hero_place eq if  drop 1 ret  endif
    dup set goal  jnz walk_to_goal
    0 ret

; One step along the shortest known way. It stops short of open stairs, unless they are the goal.
walk_to_goal: ( -- took_a_turn )
    0 set has_news
    goal 1 measure_from
    hero_place distance_of FAR eq if  0 set goal  "You know no way there yet." jump refuse  endif
    4 for way
        hero_place way step_of add
        dup distance_of hero_place distance_of lt if
            dup stairs eq  has_key and  over goal ne and
            if  drop  0 set goal  "That way leads off this floor." jump refuse  endif
            dup goal eq if  0 set goal  endif
            hero_place sub jump go
        endif
        drop
    endfor
    0 set goal  0 ret
