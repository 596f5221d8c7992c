; `retrovm test mazelab.asm` runs these. They are no part of the ROM.

; A maze without loops opens every room, and one door fewer than it has rooms.
.macro expect_no_loops algorithm
    set_up_sides  algorithm survey
    its Side.reached_count  [2 * ROOM_COUNT - 1] expect
.endmacro

.test "the backtracker makes no loops"
    expect_no_loops backtracker
.endtest

.test "Kruskal's makes no loops"
    expect_no_loops kruskal
.endtest

.test "Prim's makes no loops"
    expect_no_loops prim
.endtest

.test "Wilson's makes no loops"
    expect_no_loops wilson
.endtest

.test "the division makes no loops"
    expect_no_loops division
.endtest

.test "the binary tree makes no loops"
    expect_no_loops binary_tree
.endtest

.test "the figures of a T"
    set_up_sides  fill_with_rock
    7 for i  i 1 add 1 place carve  endfor
    3 2 place carve  3 3 place carve
    survey
    its Side.dead_ends 3 expect
    its Side.junctions 1 expect
    its Side.longest 6 expect
.endtest

.test "a corner has no way out of the field"
    set_up_sides  fill_with_rock  3 1 place carve
    1 1 place &is_wall random_way  DOWN expect
    1 3 place carve
    1 1 place &is_wall random_way  NO_WAY expect
.endtest

.test "a bag gives back all that was put in"
    1 put_in_bag  20 put_in_bag  300 put_in_bag
    take_from_bag take_from_bag take_from_bag add add  321 expect
    bag_count 0 expect
.endtest

.test "the binary tree needs no search, and so is quick", 40000
    binary_tree
    29 1 place LEFT neighbour is_open  1 expect
.endtest
