; Firefly's tunes, in MML. `<` goes up an octave, and [ ] without a count repeats for ever.

; A waltz in A minor, of sixteen bars: music box, harp and bass.
waltz:
    .byte "T132"
    .byte ":0 @10 V104 O5 L4 ["
    .byte "E A B  <C4. >B8 A  F A <C  >B2 G   E G <C  D4. C8 >B  A F D  E2."
    .byte "E A B  <C4. D8 E  F E C  D2 >B   <C >A E  F4. A8 <D  >B G+ B  A2. ]"
    .byte ":1 @46 V56 P40 O3 L8 {AM=A<CEAEC>} {F=FA<CFC>A} {G=GB<DGD>B} {C=G<CEGEC>}"
    .byte "{DM=FA<DFD>A} {E=EG+B<E>BG+}"
    .byte "[ {AM}{AM}{F}{G} {C}{G}{DM}{E} {AM}{AM}{F}{G} {AM}{DM}{E}{AM} ]"
    .byte ":2 @32 V80 P80 O2 L2. [ A E F G  <C> G D E  A E F G  A D E A ]"

lament:
    .byte "T100 :0 @10 V104 O5 L8 <E C >A F E4 >B4 A2"
    .byte ":1 @46 V64 O3 L4 A F E G+ A2"
