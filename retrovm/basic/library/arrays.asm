; Arrays. Each has four cells, which are 0 until it is made; its elements lie in one heap.

.const ARRAY_LENGTH = 0         ; if it has one dimension
.const ARRAY_ROWS = 4, ARRAY_COLUMNS = 8        ; if it has two
.const ARRAY_ELEMENTS = 12
.const MAX_ELEMENTS = 262144, DEFAULT_SIZE = 10

.buffer heap, 4 * _heap.elements
.var heap_used                  ; in elements

forget_arrays: ( -- )
    0 set heap_used  0 set pool_used  0 set free_slot  ret

free_kilobytes: ( -- count )
    MAX_ELEMENTS heap_used sub  8 shr  ret

allocate: ( count array -- )
    ARRAY_ELEMENTS add  dup load if  "Duplicate definition" fail  endif
    over MAX_ELEMENTS heap_used sub gt if  out_of_memory  endif
    heap_used 4 mul heap add  dup rot store         ( -- count elements )
    over 4 mul 0 fill
    heap_used add set heap_used  ret

dim1: ( length array -- )
    over .fault_note "size" not_negative over allocate  store  ret

dim2: ( rows columns array -- )
    pick 2 .fault_note "size" not_negative  pick 2 .fault_note "size" not_negative
    over over MAX_ELEMENTS swap 1 max div gt if  out_of_memory  endif
    mul over allocate
    ARRAY_ROWS add  jump store_pair

; The address of an element. An array that is used before any DIM gets ten a side.
element1: ( index array -- address )
    over over load ltu not if  make_or_refuse1  endif
    ARRAY_ELEMENTS add load  swap 2 shl add  ret

make_or_refuse1: ( index array -- index array )
    dup ARRAY_ELEMENTS add load  pick 2 DEFAULT_SIZE ltu not  or if  refuse_index  endif
    DEFAULT_SIZE over dim1  ret

element2: ( row column array -- address )
    pick 2 over ARRAY_ROWS add load ltu
    pick 2 pick 2 ARRAY_COLUMNS add load ltu  and not if  make_or_refuse2  endif
    rot over ARRAY_COLUMNS add load mul  rot add 2 shl
    swap ARRAY_ELEMENTS add load add  ret

make_or_refuse2: ( row column array -- row column array )
    pick 2 DEFAULT_SIZE ltu  pick 2 DEFAULT_SIZE ltu  and not
    over ARRAY_ELEMENTS add load  or if  refuse_indices  endif
    DEFAULT_SIZE dup pick 2 dim2  ret

swap_cells: ( address address -- )
    over load over load  pick 3 store  swap store  drop ret

; An element of a string array is 0, or a slot of the pool * 512 + the string's length.
; Slots count from 1. A free one holds the number of the next that is free.
.buffer string_pool.slots, MAX_STRING * _pool.slots
.var pool_used, free_slot

slot_text: ( slot -- address )
    8 shl [string_pool.slots - MAX_STRING] add  ret

element_text: ( element -- address length )
    load  dup 9 shr slot_text  swap 511 and  ret

set_element: ( element address length -- )
    pick 2 load 9 shr                               ( -- element address length slot )
    over not if  release_slot  nip swap store  ret  endif
    dup not if  drop claim_slot  endif
    over over 9 shl or  pick 4 store
    slot_text copy  drop ret

claim_slot: ( -- slot )
    free_slot if  free_slot  dup slot_text load set free_slot  ret  endif
    pool_used _pool.slots ge if  out_of_memory  endif
    pool_used 1 add  dup set pool_used  ret

release_slot: ( slot -- )
    dup not if  drop ret  endif
    free_slot over slot_text store  set free_slot  ret
