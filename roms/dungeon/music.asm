; The tunes, in MML, and the effects. `<` goes up an octave, and a bare [ ] repeats for ever.

.const SOUND_CHOOSE = 9, SOUND_NO = 4, SOUND_GOLD = 5, SOUND_FIND = 7, SOUND_KEY = 67
.const SOUND_STRIKE = 11, SOUND_HURT = 14, SOUND_MISS = 19, SOUND_WARNING = 60, SOUND_STEP = 29
.const SOUND_DRINK = 17, SOUND_BOMB = 13, SOUND_FROST = 58, SOUND_GIFT = 12, SOUND_STAIRS = 24

sound: ( effect -- )
    0 100 64 sys beep  ret

footstep: ( -- )
    SOUND_STEP  turns 1 and 700 mul  36 64 sys beep  ret

; Two octaves up, the wind is a short whoosh.
warning_sound: ( -- )
    SOUND_WARNING 8192 100 64 sys beep  ret

play: ( text length -- )
    0 rot rot sys play_text  ret

; Eight bars in D minor: flute, harp and strings.
title_music:
    .byte "T88 :0 @73 V96 O5 L4 ["
    .byte "D4. E8 F A  G4. F8 E C  D4. E8 F B-  A2. R"
    .byte "B-4. A8 G B-  A4. G8 F D  E F8 G8 E C+  D2. R ]"
    .byte ":1 @46 V64 P40 O3 L8 {DM=DA<DEFED>A} {C=CG<CDEDC>G} {BB=DFB-<DFD>B-F} {A=EA<C+EAEC+>A}"
    .byte "{GM=DGB-<DGD>B-G} [ {DM}{C}{BB}{A} {GM}{DM}{A}{DM} ]"
    .byte ":2 @48 V56 P84 O2 L1 [ D C >B- A G <D >A <D ]"

; Sixteen quiet bars in E minor, for the upper floors.
floor_music:
    .byte "T96 :0 @11 V72 P76 O5 L4 ["
    .byte "R1 R2 E G  B2. A8 G8  F+1  R2 E G  <C2 >B A  B1 R1"
    .byte "<E2 D >B  <C2. >A  B2 G E  F+2. R  G2 F+ E  A2 G F+  E1 R1 ]"
    .byte ":1 @46 V56 P44 O3 L8 {E=EB<EG R4>B4} {C=CG<CE R4>G4} {D=DA<DF+ R4>A4} {A=EA<CE R4>A4}"
    .byte "{B=D+B<D+F+ R4>B4} [ {E}{E}{E}{D} {C}{A}{B}{B} {E}{A}{E}{D} {C}{B}{E}{E} ]"
    .byte ":2 @32 V72 O2 L1 [ E E E D C >A B B <E >A <E D C >B <E E ]"

; A heartbeat under a choir, in C minor, for the last three.
deep_music:
    .byte "T104 :0 @52 V68 P72 O4 L2 ["
    .byte "R1 R1 G A- G1  E- F D1 E- D4 C4 >B1<  G <C D-1 C >B- A-1 G F E- D C1 R1 ]"
    .byte ":1 @32 V84 O2 L8 {C=CRCG CRE-D} {F=FRF<C> FRA-G} {G=GRG<D> GRFD}"
    .byte "[ {C}{C}{C}{C} {C}{G}{C}{G} {C}{F}{C}{F} {G}{G}{C}{C} ]"
    .byte ":2 @47 V60 P52 O2 [ C8 C8 R2. ]"

death_music:
    .byte "T72 :0 @73 V96 O4 L8 A G F E F4 C+4 D2 :1 @48 V64 O2 L2 B- A D"

; The title's tune again, in D major.
ending_music:
    .byte "T112 :0 @56 V88 O5 L4 ["
    .byte "D4. E8 F+ A  G4. F+8 E C+  D4. E8 F+ B  A2. R"
    .byte "B4. A8 G B  A4. G8 F+ A  G F+8 G8 A <C+  D2.> R ]"
    .byte ":1 @46 V72 P40 O3 L8 {D=DA<DEF+ED>A} {A=EA<C+EAEC+>A} {BM=DF+B<DF+D>BF+} {G=DGB<DGD>BG}"
    .byte "[ {D}{A}{BM}{A} {G}{D}{A}{D} ]"
    .byte ":2 @48 V68 P84 O2 L1 [ D >A B A G <D >A <D ]"
