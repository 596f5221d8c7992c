; The rest of the lower screen: health, the pack, and two lines of messages.

.picture desk, "desk.png"

; Colours of the lower graphics palette, above those that the picture uses.
.enum INK_PASSAGE = 250, INK_WALL, INK_HEALTH, INK_LOST, INK_CHOSEN, INK_SLOT
inks: .byte "E8CC94", "7A5238", "D8483C", "38202A", "FFD060", "54403C"

.const PACK_COLUMN = 25, PACK_ROW = 2, SLOT_ROWS = 4
.const HEALTH_ROW = 19, OLD_MESSAGE_ROW = 21, MESSAGE_ROW = 23
.const BAR_LEFT = 16, BAR_WIDTH = 66

mix_inks: ( -- )
    [sizeof(inks) / 6] for index
        index INK_PASSAGE add 2 mul [palettes + 5 * 512] add  index 6 mul inks add 6 sys set_colour
    endfor
    ret

draw_desk: ( -- )
    clear_lower  1 set draw_screen  desk show_picture  mix_inks
    YELLOW set pen  1 0 locate  depth print_number  ' ' emit
    Plan.name planned Plan.name_length planned print
    GREY set pen  "No." 24 0 print_at  number print_number
    ret

draw_status: ( -- )
    PACK_SLOTS for slot  slot draw_slot  endfor
    BAR_LEFT 154 [BAR_LEFT + BAR_WIDTH] 159 INK_LOST sys fill_box
    hero_health if
        BAR_LEFT 154  hero_health BAR_WIDTH mul most_health div BAR_LEFT add  159
        INK_HEALTH sys fill_box
    endif
    hero_health 3 mul most_health le if  RED  else  WHITE  endif  set pen
    11 HEALTH_ROW locate  hero_health print_number  '/' emit  most_health 3 print_padded
    WHITE set pen  20 HEALTH_ROW locate  strength print_number
    25 HEALTH_ROW locate  riches print_number
    4 HEART 0 148 show_icon  5 BLADE 143 149 show_icon  6 GOLD 182 146 show_icon
    has_key if  7 KEY 236 148 show_icon  endif
    ret

draw_slot: ( slot -- )
    .var .thing, .row
    dup POTION add set .thing  dup SLOT_ROWS mul PACK_ROW add set .row
    .thing 202 .row 8 mul 3 sub show_icon
    194 .row 8 mul 4 sub 254 .row 8 mul 26 add
    .thing chosen eq if  INK_CHOSEN  else  INK_SLOT  endif  sys box
    .thing count_at loadb  dup if  WHITE  else  GREY  endif  set pen
    28 .row locate  'x' emit  2 print_padded
    .thing Item.name item_field  .thing Item.name_length item_field
    PACK_COLUMN .row 2 add jump print_at

show_icon: ( id thing x y -- )
    1 set sprite_screen
    pick 3 figures pick 3 pick 3 show_sprite  2drop
    PICTURE_THINGS add figures swap set_frame
    0 set sprite_screen  ret

; Begin a new message, which `print` may add to. The one before moves up, and turns grey.
say: ( text length -- )
    0 MESSAGE_ROW cell COLUMNS  0 OLD_MESSAGE_ROW cell  copy
    0 OLD_MESSAGE_ROW cell COLOUR_PLANE add  COLUMNS GREY fill
    WHITE set pen  0 MESSAGE_ROW cell COLUMNS wipe
    1 MESSAGE_ROW jump print_at

is_last_message: ( text length -- flag )
    0 MESSAGE_ROW cell COLUMNS  pick 3 pick 3 find 0 ge  nip nip ret

say_it: ( -- )
    "The " say  Kind.name trait Kind.name_length trait jump print

.test "a message moves the last one up"
    use_bottom  "a" say  "b" say
    1 OLD_MESSAGE_ROW char_at 'a' expect  1 MESSAGE_ROW char_at 'b' expect
    "b" is_last_message 1 expect  "a" is_last_message 0 expect
.endtest
