; A "side" is one screen, with all that is kept of its maze. Most routines work on the one
; that `this_side` points to.

.const DISTANCE_BYTES = 2 * STRIDE * FIELD_HEIGHT, REACHED_BYTES = 2 * FIELD_WIDTH * FIELD_HEIGHT
.const CHANGE_BYTES = MOST_CHANGES * sizeof(Change)

; `choice` is the address of `upper` or `lower`. survey.asm explains the figures, and the
; lists `reached` and `distances`.
.record Side screen, choice, cycles, dead_ends, junctions, longest, far_end, ground, change_count, reached_count, flooded_count, reached[REACHED_BYTES], distances[DISTANCE_BYTES], changes[CHANGE_BYTES]

.buffer sides, 2 * sizeof(Side)
.const UPPER_SIDE = sides, LOWER_SIDE = sides + sizeof(Side)
.var this_side

.macro its offset
    this_side offset add load
.endmacro

.macro set_its offset
    this_side offset add store
.endmacro

set_up_sides: ( -- )
    UPPER_SIDE set this_side  0 set_its Side.screen  &upper set_its Side.choice
    LOWER_SIDE set this_side  1 set_its Side.screen  &lower set_its Side.choice
    FIELD_WIDTH set width  FIELD_HEIGHT set height
    ret

on_each_side: ( routine -- )
    UPPER_SIDE set this_side  dup calli ( -- )
    LOWER_SIDE set this_side  calli ( -- )
    ret

; The greater of the two sides' values of a field.
greater: ( offset -- n )
    dup UPPER_SIDE add load  swap LOWER_SIDE add load  max  ret

; Have `note` write to this side's list, from its start.
start_changes: ( -- )
    AS_PASSAGE set ground
    0 nth_change set next_change  MOST_CHANGES nth_change set changes_end  ret

end_changes: ( -- )
    ground set_its Side.ground
    next_change 0 nth_change sub  sizeof(Change) div  set_its Side.change_count  ret

nth_change: ( n -- address )
    sizeof(Change) mul  this_side add Side.changes add  ret
