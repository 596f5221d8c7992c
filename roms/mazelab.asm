; MAZE LAB grows two mazes side by side, and then compares them. Ralf Nieuwenhuijsen asked
; for other routines to compare with his MaZeR: here are Harry Hardjono's and six more.
;
; An algorithm knows nothing of the screens. It runs to its end on a field in memory, against
; a stopwatch, while the words of field.asm note each change in a list. What you watch is
; two such lists, played at the same pace.

.title "Maze lab"
.clock 500000

.param upper = 2, 0, ALGORITHM_COUNT - 1, "The upper screen's algorithm: 0 Hardjono, 1 MaZeR, 2 recursive backtracker, 3 Kruskal, 4 Prim, 5 Wilson, 6 recursive division, 7 binary tree."
.param lower = 4, 0, ALGORITHM_COUNT - 1, "The lower screen's, likewise."

.include "mazelab/field.asm"

; To add an algorithm, write a file with a routine that makes a whole maze, and give it a
; row here. A name has room for 11 letters.
.record Algorithm routine, name, name_length
algorithms:
    .word hardjono,    "Hardjono"
    .word mazer,       "MaZeR"
    .word backtracker, "Backtracker"
    .word kruskal,     "Kruskal"
    .word prim,        "Prim"
    .word wilson,      "Wilson"
    .word division,    "Division"
    .word binary_tree, "Binary tree"
.const ALGORITHM_COUNT = sizeof(algorithms) / sizeof(Algorithm)

.include "mazelab/hardjono.asm"
.include "mazelab/mazer.asm"
.include "mazelab/backtracker.asm"
.include "mazelab/kruskal.asm"
.include "mazelab/prim.asm"
.include "mazelab/wilson.asm"
.include "mazelab/division.asm"
.include "mazelab/binary_tree.asm"

.include "mazelab/sides.asm"
.include "mazelab/stopwatch.asm"
.include "mazelab/survey.asm"
.include "mazelab/colours.asm"
.include "mazelab/screens.asm"
.include "mazelab/overlay.asm"
.include "mazelab/controls.asm"
.include "mazelab/tests.asm"


main: ( -- never )
    set_up_sides  set_up_colours

new_mazes: ( -- never )
    0 set is_finished  0 set is_skipping  0 set shows_figures
    &draw_overlay on_each_side  &clear_screen on_each_side
    &make_maze on_each_side

    use_growth_colours  &show_ground on_each_side
    &grow animate_both jz new_mazes
    &show_whole_maze on_each_side

    use_flood_colours
    &flood animate_both jz new_mazes
    end_frame                                       ; a skipped flood may have filled most of its frame
    1 set is_finished  toggle_figures
done:
    0 0 127 64 sys beep
    begin  shimmer  next_frame while  repeat
    jump new_mazes

make_maze: ( -- )
    start_changes
    its Side.choice load  algorithm_at Algorithm.routine add load
    time  set_its Side.cycles
    end_changes  jump survey

algorithm_at: ( index -- address )
    sizeof(Algorithm) mul  algorithms add  ret

name_of: ( index -- text length )
    algorithm_at  dup Algorithm.name add load  swap Algorithm.name_length add load  ret

; Call a routine for both sides in every frame, until it says of both that they are
; through. It is given the number of the frame, from 0. False if the player wants new mazes.
animate_both: ( routine -- flag )
    0 begin  next_frame while                       ( -- routine age )
        UPPER_SIDE set this_side  2dup swap calli ( age -- flag )
        LOWER_SIDE set this_side  over pick 3 calli ( age -- flag )
        and if  2drop 1 ret  endif
        1 add
    repeat
    2drop 0 ret
