;; The block instructions. Their arguments are checked already. Reading 16 bytes too far is safe,
;; since spare bytes follow the ROM's memory.

;; memory.copy calls out to the host, which is slow for a few bytes.
(func $copy (param $from i32) (param $length i32) (param $to i32)
  (if (i32.lt_u (local.get $length) (i32.const 16))
    (then
      (v128.store (local.get $to)
        (v128.bitselect (v128.load (local.get $from)) (v128.load (local.get $to))
          (i8x16.lt_s (v128.const i8x16 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15) (i8x16.splat (local.get $length)))))
      (return)))
  (memory.copy (local.get $to) (local.get $from) (local.get $length)))

(func $fill (param $to i32) (param $length i32) (param $byte i32)
  (if (i32.lt_u (local.get $length) (i32.const 16))
    (then
      (v128.store (local.get $to)
        (v128.bitselect (i8x16.splat (local.get $byte)) (v128.load (local.get $to))
          (i8x16.lt_s (v128.const i8x16 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15) (i8x16.splat (local.get $length)))))
      (return)))
  (memory.fill (local.get $to) (local.get $byte) (local.get $length)))

(func $compare (param $a i32) (param $a_length i32) (param $b i32) (param $b_length i32) (result i32)
  (local $at i32) (local $x i32) (local $y i32)
  (block $decided
    (loop $next
      (local.set $x (local.get $a_length))
      (local.set $y (local.get $b_length))
      (br_if $decided (i32.or (i32.eq (local.get $at) (local.get $x)) (i32.eq (local.get $at) (local.get $y))))
      (local.set $x (i32.load8_u (i32.add (local.get $a) (local.get $at))))
      (local.set $y (i32.load8_u (i32.add (local.get $b) (local.get $at))))
      (local.set $at (i32.add (local.get $at) (i32.const 1)))
      (br_if $next (i32.eq (local.get $x) (local.get $y)))))
  (i32.sub (i32.gt_u (local.get $x) (local.get $y)) (i32.lt_u (local.get $x) (local.get $y))))

;; Looks for the first and the last byte, 16 places at a time.
(func $find (param $a i32) (param $a_length i32) (param $b i32) (param $b_length i32) (result i32)
  (local $at i32) (local $last i32) (local $hits i32) (local $same i32) (local $end i32)
  (if (i32.eqz (local.get $b_length)) (then (return (i32.const 0))))
  (local.set $end (i32.sub (local.get $b_length) (i32.const 1)))
  (local.set $last (i32.sub (local.get $a_length) (local.get $b_length)))
  (block $absent
    (loop $next
      (br_if $absent (i32.gt_s (local.get $at) (local.get $last)))
      (local.set $hits (i8x16.bitmask (v128.and
        (i8x16.eq (v128.load (i32.add (local.get $a) (local.get $at))) (v128.load8_splat (local.get $b)))
        (i8x16.eq (v128.load (i32.add (i32.add (local.get $a) (local.get $at)) (local.get $end)))
          (v128.load8_splat (i32.add (local.get $b) (local.get $end)))))))
      (if (i32.eqz (local.get $hits))
        (then (local.set $at (i32.add (local.get $at) (i32.const 16))) (br $next)))
      (local.set $at (i32.add (local.get $at) (i32.ctz (local.get $hits))))
      (br_if $absent (i32.gt_s (local.get $at) (local.get $last)))
      (local.set $same (i32.const 0))
      (loop $match
        (local.set $same (i32.add (local.get $same) (i32.const 1)))
        (if (i32.eq (local.get $same) (local.get $b_length)) (then (return (local.get $at))))
        (br_if $match (i32.eq
          (i32.load8_u (i32.add (local.get $a) (i32.add (local.get $at) (local.get $same))))
          (i32.load8_u (i32.add (local.get $b) (local.get $same))))))
      (local.set $at (i32.add (local.get $at) (i32.const 1)))
      (br $next)))
  (i32.const -1))
