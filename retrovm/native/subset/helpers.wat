;; The few operations that are too long to write out wherever they are used.

(global $gave_up (mut i32) (i32.const 0))
(global $memory_size (mut i32) (i32.const 0))

;; A float with the sign of n - x, even where n is too large for a float to hold.
(func $subset.difference (param $n i64) (param $x f64) (result f64)
  (if (f64.ne (f64.convert_i64_s (local.get $n)) (local.get $x))
    (then (return (f64.sub (f64.convert_i64_s (local.get $n)) (local.get $x)))))
  (if (f64.eq (local.get $x) (f64.const 0x1p63))
    (then (return (f64.const -1))))
  (f64.convert_i64_s (i64.sub (local.get $n) (i64.trunc_f64_s (local.get $x)))))

;; The root of a float is off by one at most. A negative n traps.
(func $subset.isqrt (param $n i64) (result i64)
  (local $root i64)
  (local.set $root
    (i64.add (i64.trunc_f64_s (f64.sqrt (f64.convert_i64_s (local.get $n)))) (i64.const 1)))
  (loop $lower
    (if (i64.gt_u (i64.mul (local.get $root) (local.get $root)) (local.get $n))
      (then
        (local.set $root (i64.sub (local.get $root) (i64.const 1)))
        (br $lower))))
  (local.get $root))

;; Whether two blocks hold the same bytes. It compares eight at a time while it can.
(func $subset.equals (param $a i32) (param $b i32) (param $left i32) (result i32)
  (loop $words
    (if (i32.ge_u (local.get $left) (i32.const 8))
      (then
        (local.set $left (i32.sub (local.get $left) (i32.const 8)))
        (br_if $words
          (i64.eq (i64.load (i32.add (local.get $a) (local.get $left)))
                  (i64.load (i32.add (local.get $b) (local.get $left)))))
        (return (i32.const 0)))))
  (loop $bytes
    (if (local.get $left)
      (then
        (local.set $left (i32.sub (local.get $left) (i32.const 1)))
        (br_if $bytes
          (i32.eq (i32.load8_u (i32.add (local.get $a) (local.get $left)))
                  (i32.load8_u (i32.add (local.get $b) (local.get $left)))))
        (return (i32.const 0)))))
  (i32.const 1))
