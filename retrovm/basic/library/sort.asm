; SORT and RSORT: a merge sort, which is stable. It sorts a list of the addresses of the key's
; elements, and then puts each array in that order.

.buffer sort_lists, 8 * _sort.elements
.var sort_list, sort_spare      ; the two halves of that, which change places after each pass
.var sort_start, sort_bytes, sort_order, sort_direction

order_numbers: ( element element -- order )
    load swap load  over over lt  rot rot gt  sub  ret

order_strings: ( element element -- order )
    swap element_text  rot element_text  jump order_text

; The list of arrays ends with 0, and its first is the key. The direction is 1 or -1.
sort: ( start count arrays order direction -- )
    .var .count, .arrays, .key
    set sort_direction  set sort_order  set .arrays
    .fault_note "count" not_negative set .count  .fault_note "first" not_negative set sort_start
    .arrays begin  dup load while
        dup load ARRAY_ELEMENTS add load not if  DEFAULT_SIZE over load dim1  endif
        dup load load  sort_start .count add  lt if  out_of_range  endif
        4 add
    repeat  drop

    .count 4 mul set sort_bytes
    sort_lists set sort_list  sort_lists sort_bytes add set sort_spare
    .arrays load first_sorted set .key
    0 begin  dup sort_bytes lt while  dup .key add  over sort_list add store  4 add  repeat  drop
    4 begin  dup sort_bytes lt while  dup merge_pass  2 mul  repeat  drop
    .arrays begin  dup load while  dup load first_sorted .key put_in_order  4 add  repeat
    drop ret

first_sorted: ( array -- element )
    ARRAY_ELEMENTS add load  sort_start 4 mul add  ret

; The list is in sorted runs of that many bytes. Merge them in pairs.
merge_pass: ( width -- )
    .var .end
    sort_list sort_bytes add set .end
    sort_list begin  dup .end lt while              ( -- width left )
        over over add .end min                      ( -- width left middle )
        pick 2 over add .end min
        rot rot pick 2 merge                        ( -- width end )
    repeat  drop drop
    sort_list  sort_spare set sort_list  set sort_spare  ret

; Merge two neighbouring runs into the same place of the spare list. It chooses between them by
; arithmetic, since a branch that goes either way at random is slow on the host's processor.
merge: ( left middle end -- )
    .var .middle, .end
    set .end  set .middle
    dup sort_list sub sort_spare add  swap .middle
    begin  over .middle lt  over .end lt  and while         ( -- to left right )
        over load  over load  over over belongs_after       ( -- to left right a b takes_b )
        rot rot over sub  pick 2 mul add  pick 4 store
        4 mul  rot 4 add over sub  rot rot add
        rot 4 add  rot rot
    repeat
    over .middle lt if  drop .middle  else  nip .end  endif ( -- to rest end_of_rest )
    over sub  rot copy  ret

belongs_after: ( element element -- flag )
    sort_order calli ( element element -- order )  sort_direction mul  0 gt  ret

; Both are the first of the elements to sort: of this array, and of the key.
put_in_order: ( element key -- )
    over swap sub                                   ( -- element distance )
    0 begin  dup sort_bytes lt while
        over over sort_list add load add load  over sort_spare add store  4 add
    repeat  drop drop
    sort_spare sort_bytes rot copy  ret
