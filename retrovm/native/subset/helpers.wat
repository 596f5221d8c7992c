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

;; Whether two blocks hold the same bytes. It compares 32 at a time while it can, then eight.
(func $subset.equals (param $a i32) (param $b i32) (param $left i32) (result i32)
  (loop $vectors
    (if (i32.ge_u (local.get $left) (i32.const 32))
      (then
        (if (v128.any_true (v128.or
              (v128.xor (v128.load (local.get $a)) (v128.load (local.get $b)))
              (v128.xor (v128.load offset=16 (local.get $a)) (v128.load offset=16 (local.get $b)))))
          (then (return (i32.const 0))))
        (local.set $a (i32.add (local.get $a) (i32.const 32)))
        (local.set $b (i32.add (local.get $b) (i32.const 32)))
        (br_if $vectors (local.tee $left (i32.sub (local.get $left) (i32.const 32))))
        (return (i32.const 1)))))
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

;; memory.fill and memory.copy are calls out of the module, which cost more than a short block does.
;; A short block is covered by two stores instead, one from each end, which may overlap.

(func $subset.fill (param $to i32) (param $byte i32) (param $length i32)
  (local $end i32) (local $bytes v128)
  (local.set $end (i32.add (local.get $to) (local.get $length)))
  (local.set $bytes (i8x16.splat (local.get $byte)))
  (if (i32.gt_u (local.get $length) (i32.const 256))
    (then (memory.fill (local.get $to) (local.get $byte) (local.get $length)) (return)))
  (if (i32.ge_u (local.get $length) (i32.const 16))
    (then
      (local.set $end (i32.sub (local.get $end) (i32.const 16)))
      (loop $sixteens
        (v128.store (local.get $to) (local.get $bytes))
        (local.set $to (i32.add (local.get $to) (i32.const 16)))
        (br_if $sixteens (i32.lt_u (local.get $to) (local.get $end))))
      (v128.store (local.get $end) (local.get $bytes))
      (return)))
  (if (i32.ge_u (local.get $length) (i32.const 8))
    (then
      (v128.store64_lane 0 (local.get $to) (local.get $bytes))
      (v128.store64_lane 0 (i32.sub (local.get $end) (i32.const 8)) (local.get $bytes))
      (return)))
  (if (i32.ge_u (local.get $length) (i32.const 4))
    (then
      (v128.store32_lane 0 (local.get $to) (local.get $bytes))
      (v128.store32_lane 0 (i32.sub (local.get $end) (i32.const 4)) (local.get $bytes))
      (return)))
  (if (i32.ge_u (local.get $length) (i32.const 2))
    (then (v128.store16_lane 0 (local.get $to) (local.get $bytes))))
  (if (local.get $length)
    (then (i32.store8 (i32.sub (local.get $end) (i32.const 1)) (local.get $byte)))))

;; Both ends are loaded before either is stored, since the blocks may overlap too. The operands of
;; the first store wait on the stack meanwhile.
(func $subset.copy (param $to i32) (param $from i32) (param $length i32)
  (local $last i32)
  (if (i32.gt_u (local.get $length) (i32.const 32))
    (then (memory.copy (local.get $to) (local.get $from) (local.get $length)) (return)))
  (if (i32.ge_u (local.get $length) (i32.const 16))
    (then
      (local.set $last (i32.sub (local.get $length) (i32.const 16)))
      (local.get $to) (v128.load (local.get $from))
      (v128.store (i32.add (local.get $to) (local.get $last))
                  (v128.load (i32.add (local.get $from) (local.get $last))))
      (v128.store)
      (return)))
  (if (i32.ge_u (local.get $length) (i32.const 8))
    (then
      (local.set $last (i32.sub (local.get $length) (i32.const 8)))
      (local.get $to) (i64.load (local.get $from))
      (i64.store (i32.add (local.get $to) (local.get $last))
                 (i64.load (i32.add (local.get $from) (local.get $last))))
      (i64.store)
      (return)))
  (if (i32.ge_u (local.get $length) (i32.const 4))
    (then
      (local.set $last (i32.sub (local.get $length) (i32.const 4)))
      (local.get $to) (i32.load (local.get $from))
      (i32.store (i32.add (local.get $to) (local.get $last))
                 (i32.load (i32.add (local.get $from) (local.get $last))))
      (i32.store)
      (return)))
  (if (i32.ge_u (local.get $length) (i32.const 2))
    (then
      (local.set $last (i32.sub (local.get $length) (i32.const 2)))
      (local.get $to) (i32.load16_u (local.get $from))
      (i32.store16 (i32.add (local.get $to) (local.get $last))
                   (i32.load16_u (i32.add (local.get $from) (local.get $last))))
      (i32.store16)
      (return)))
  (if (local.get $length)
    (then (i32.store8 (local.get $to) (i32.load8_u (local.get $from))))))
