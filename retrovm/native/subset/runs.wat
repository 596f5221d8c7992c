;; The functions of picture/runs.py. Their arguments are checked already.

;; Each channel of the palette's 16 colours fits one vector, so a swizzle looks up two rows at once.
(func $runs.paint_tile (param $tile i32) (param $across i32) (param $down i32) (param $palette i32) (param $to i32)
  (local $end i32) (local $step i32) (local $order v128) (local $values v128) (local $clear v128)
  (local $red v128) (local $green v128) (local $blue v128) (local $alpha v128)
  (local $r v128) (local $g v128) (local $b v128) (local $a v128) (local $rg v128) (local $ba v128)
  ;; Two rounds of taking the even and the odd bytes part the channels.
  (local.set $r (i8x16.shuffle 0 2 4 6 8 10 12 14 16 18 20 22 24 26 28 30 (v128.load offset=0 (local.get $palette)) (v128.load offset=16 (local.get $palette))))
  (local.set $g (i8x16.shuffle 1 3 5 7 9 11 13 15 17 19 21 23 25 27 29 31 (v128.load offset=0 (local.get $palette)) (v128.load offset=16 (local.get $palette))))
  (local.set $b (i8x16.shuffle 0 2 4 6 8 10 12 14 16 18 20 22 24 26 28 30 (v128.load offset=32 (local.get $palette)) (v128.load offset=48 (local.get $palette))))
  (local.set $a (i8x16.shuffle 1 3 5 7 9 11 13 15 17 19 21 23 25 27 29 31 (v128.load offset=32 (local.get $palette)) (v128.load offset=48 (local.get $palette))))
  (local.set $red (i8x16.shuffle 0 2 4 6 8 10 12 14 16 18 20 22 24 26 28 30 (local.get $r) (local.get $b)))
  (local.set $green (i8x16.shuffle 0 2 4 6 8 10 12 14 16 18 20 22 24 26 28 30 (local.get $g) (local.get $a)))
  (local.set $blue (i8x16.shuffle 1 3 5 7 9 11 13 15 17 19 21 23 25 27 29 31 (local.get $r) (local.get $b)))
  (local.set $alpha (i8x16.shuffle 1 3 5 7 9 11 13 15 17 19 21 23 25 27 29 31 (local.get $g) (local.get $a)))
  (local.set $order (select (result v128)
    (v128.const i8x16 7 6 5 4 3 2 1 0 15 14 13 12 11 10 9 8)
    (v128.const i8x16 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15) (local.get $across)))
  (local.set $step (select (i32.const -1024) (i32.const 1024) (local.get $down)))  ;; ROW_BYTES
  (local.set $to (i32.add (local.get $to) (select (i32.const 7168) (i32.const 0) (local.get $down))))
  (local.set $end (i32.add (local.get $tile) (i32.const 32)))
  (loop $pairs
    (local.set $values (v128.load8x8_u (local.get $tile)))
    (local.set $values (i8x16.swizzle
      (v128.and (v128.or (local.get $values) (i16x8.shl (local.get $values) (i32.const 4))) (i8x16.splat (i32.const 15)))
      (local.get $order)))
    (local.set $clear (i8x16.eq (local.get $values) (i8x16.splat (i32.const 0))))
    (local.set $r (i8x16.swizzle (local.get $red) (local.get $values)))
    (local.set $g (i8x16.swizzle (local.get $green) (local.get $values)))
    (local.set $b (i8x16.swizzle (local.get $blue) (local.get $values)))
    (local.set $a (i8x16.swizzle (local.get $alpha) (local.get $values)))
    ;; The first row.
    (local.set $rg (i8x16.shuffle 0 16 1 17 2 18 3 19 4 20 5 21 6 22 7 23 (local.get $r) (local.get $g)))
    (local.set $ba (i8x16.shuffle 0 16 1 17 2 18 3 19 4 20 5 21 6 22 7 23 (local.get $b) (local.get $a)))
    (v128.store offset=0 (local.get $to) (v128.bitselect (v128.load offset=0 (local.get $to))
      (i8x16.shuffle 0 1 16 17 2 3 18 19 4 5 20 21 6 7 22 23 (local.get $rg) (local.get $ba))
      (i32x4.extend_low_i16x8_s (i16x8.extend_low_i8x16_s (local.get $clear)))))
    (v128.store offset=16 (local.get $to) (v128.bitselect (v128.load offset=16 (local.get $to))
      (i8x16.shuffle 8 9 24 25 10 11 26 27 12 13 28 29 14 15 30 31 (local.get $rg) (local.get $ba))
      (i32x4.extend_high_i16x8_s (i16x8.extend_low_i8x16_s (local.get $clear)))))
    (local.set $to (i32.add (local.get $to) (local.get $step)))
    ;; The second row.
    (local.set $rg (i8x16.shuffle 8 24 9 25 10 26 11 27 12 28 13 29 14 30 15 31 (local.get $r) (local.get $g)))
    (local.set $ba (i8x16.shuffle 8 24 9 25 10 26 11 27 12 28 13 29 14 30 15 31 (local.get $b) (local.get $a)))
    (v128.store offset=0 (local.get $to) (v128.bitselect (v128.load offset=0 (local.get $to))
      (i8x16.shuffle 0 1 16 17 2 3 18 19 4 5 20 21 6 7 22 23 (local.get $rg) (local.get $ba))
      (i32x4.extend_low_i16x8_s (i16x8.extend_high_i8x16_s (local.get $clear)))))
    (v128.store offset=16 (local.get $to) (v128.bitselect (v128.load offset=16 (local.get $to))
      (i8x16.shuffle 8 9 24 25 10 11 26 27 12 13 28 29 14 15 30 31 (local.get $rg) (local.get $ba))
      (i32x4.extend_high_i16x8_s (i16x8.extend_high_i8x16_s (local.get $clear)))))
    (local.set $to (i32.add (local.get $to) (local.get $step)))
    (br_if $pairs (i32.ne (local.tee $tile (i32.add (local.get $tile) (i32.const 8))) (local.get $end)))))

;; Most groups are one value all through, or one four over and over, as in a dither. The colours of
;; four values are therefore looked up only when they differ from the four before.
(func $runs.paint_bytes (param $values i32) (param $groups i32) (param $palette i32) (param $to i32) (param $backdrop i32)
  (local $end i32) (local $four i32) (local $colours v128) (local $clear v128) (local $see_through v128)
  (local.set $end (i32.add (local.get $values) (i32.shl (local.get $groups) (i32.const 4))))
  (local.set $colours (i32x4.splat (local.get $backdrop)))
  (local.set $see_through (i32x4.eq (local.get $colours) (v128.const i32x4 0 0 0 0)))
  (local.set $clear (local.get $see_through))
  (loop $fours
    (if (i32.eq (local.get $values) (local.get $end)) (then (return)))
    (if (i32.ne (i32.load (local.get $values)) (local.get $four)) (then
      (local.set $four (i32.load (local.get $values)))
      (local.set $clear (i32x4.eq (v128.const i32x4 0 0 0 0)
        (v128.and (i32x4.splat (local.get $four)) (v128.const i32x4 0xFF 0xFF00 0xFF0000 0xFF000000))))
      (local.set $colours
        (v128.load32_lane 3 (i32.add (local.get $palette) (i32.shl (i32.load8_u offset=3 (local.get $values)) (i32.const 2)))
          (v128.load32_lane 2 (i32.add (local.get $palette) (i32.shl (i32.load8_u offset=2 (local.get $values)) (i32.const 2)))
            (v128.load32_lane 1 (i32.add (local.get $palette) (i32.shl (i32.load8_u offset=1 (local.get $values)) (i32.const 2)))
              (v128.load32_zero (i32.add (local.get $palette) (i32.shl (i32.load8_u (local.get $values)) (i32.const 2))))))))
      (local.set $colours (v128.bitselect (i32x4.splat (local.get $backdrop)) (local.get $colours) (local.get $clear)))
      (local.set $clear (v128.and (local.get $clear) (local.get $see_through)))))
    (if (i32.ge_u (i32.sub (local.get $end) (local.get $values)) (i32.const 16)) (then
      (if (i32x4.all_true (i32x4.eq (v128.load (local.get $values)) (i32x4.splat (local.get $four)))) (then
        ;; Opaque groups need no blending, so a run of them has a loop of its own.
        (if (i32.eqz (v128.any_true (local.get $clear))) (then
          (loop $opaque
            (v128.store offset=0 (local.get $to) (local.get $colours))
            (v128.store offset=16 (local.get $to) (local.get $colours))
            (v128.store offset=32 (local.get $to) (local.get $colours))
            (v128.store offset=48 (local.get $to) (local.get $colours))
            (local.set $values (i32.add (local.get $values) (i32.const 16)))
            (local.set $to (i32.add (local.get $to) (i32.const 64)))
            (br_if $fours (i32.lt_u (i32.sub (local.get $end) (local.get $values)) (i32.const 16)))
            (br_if $opaque (i32x4.all_true (i32x4.eq (v128.load (local.get $values)) (i32x4.splat (local.get $four))))))
          (br $fours)))
        (v128.store offset=0 (local.get $to) (v128.bitselect (v128.load offset=0 (local.get $to)) (local.get $colours) (local.get $clear)))
        (v128.store offset=16 (local.get $to) (v128.bitselect (v128.load offset=16 (local.get $to)) (local.get $colours) (local.get $clear)))
        (v128.store offset=32 (local.get $to) (v128.bitselect (v128.load offset=32 (local.get $to)) (local.get $colours) (local.get $clear)))
        (v128.store offset=48 (local.get $to) (v128.bitselect (v128.load offset=48 (local.get $to)) (local.get $colours) (local.get $clear)))
        (local.set $values (i32.add (local.get $values) (i32.const 16)))
        (local.set $to (i32.add (local.get $to) (i32.const 64)))
        (br $fours)))))
    (v128.store (local.get $to) (v128.bitselect (v128.load (local.get $to)) (local.get $colours) (local.get $clear)))
    (local.set $values (i32.add (local.get $values) (i32.const 4)))
    (local.set $to (i32.add (local.get $to) (i32.const 16)))
    (br $fours)))

;; Each store takes its sixteen bytes from two neighbouring vectors of pixels.
(func $runs.drop_alpha (param $from i32) (param $groups i32) (param $to i32)
  (loop $next
    (if (local.get $groups) (then
      (v128.store offset=0 (local.get $to) (i8x16.shuffle 0 1 2 4 5 6 8 9 10 12 13 14 16 17 18 20
        (v128.load offset=0 (local.get $from)) (v128.load offset=16 (local.get $from))))
      (v128.store offset=16 (local.get $to) (i8x16.shuffle 5 6 8 9 10 12 13 14 16 17 18 20 21 22 24 25
        (v128.load offset=16 (local.get $from)) (v128.load offset=32 (local.get $from))))
      (v128.store offset=32 (local.get $to) (i8x16.shuffle 10 12 13 14 16 17 18 20 21 22 24 25 26 28 29 30
        (v128.load offset=32 (local.get $from)) (v128.load offset=48 (local.get $from))))
      (local.set $from (i32.add (local.get $from) (i32.const 64)))
      (local.set $to (i32.add (local.get $to) (i32.const 48)))
      (local.set $groups (i32.sub (local.get $groups) (i32.const 1)))
      (br $next)))))
