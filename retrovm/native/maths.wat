;; The commonest services of devices/maths.py, without the call back to the host. Each gives the
;; host's very result, or else a number too large for a cell, and then the host is asked after all.

;; These sums are good to a millionth. Too near a whole number, they could round the other way.
(func $rounded_down (param $n f64) (result i64)
  (select (i64.trunc_sat_f64_s (f64.floor (local.get $n))) (i64.const 0x100000000)
    (f64.gt (f64.abs (f64.sub (local.get $n) (f64.nearest (local.get $n)))) (f64.const 0.00001))))

;; Takes off whole half turns, and sums the Taylor series from its end.
(func $sine (param $x f64) (result i64) (local $turns f64) (local $sum f64) (local $n f64)
  (local.set $turns (f64.nearest (f64.mul (local.get $x) (f64.const 0.3183098861837907))))
  (local.set $x (f64.sub (local.get $x) (f64.mul (local.get $turns) (f64.const 3.141592653589793))))
  (local.set $sum (f64.const 1))
  (local.set $n (f64.const 14))
  (loop $term
    (local.set $sum (f64.sub (f64.const 1) (f64.mul (local.get $sum) (f64.div
      (f64.mul (local.get $x) (local.get $x))
      (f64.mul (local.get $n) (f64.add (local.get $n) (f64.const 1)))))))
    (br_if $term (f64.gt (local.tee $n (f64.sub (local.get $n) (f64.const 2))) (f64.const 0))))
  (call $rounded_down (f64.mul (f64.mul (local.get $x) (local.get $sum))
    (select (f64.const -4096) (f64.const 4096) (i32.and (i32.trunc_sat_f64_s (local.get $turns)) (i32.const 1))))))

(func $sin (param $angle i32) (result i64)
  (if (i32.eqz (local.get $angle)) (then (return (i64.const 0))))
  (call $sine (f64.div (f64.convert_i32_s (local.get $angle)) (f64.const 4096))))

(func $cos (param $angle i32) (result i64)
  (if (i32.eqz (local.get $angle)) (then (return (i64.const 4096))))
  (call $sine (f64.add (f64.const 1.5707963267948966)
    (f64.div (f64.convert_i32_s (local.get $angle)) (f64.const 4096)))))

;; Halves the angle four times, by adding to x the point's distance, and then sums the series.
(func $atan (param $y i32) (param $x i32) (result i64)
  (local $up f64) (local $along f64) (local $halvings i32) (local $square f64) (local $angle f64)
  (if (i32.eqz (local.get $y))
    (then (return (select (i64.const 12867) (i64.const 0) (i32.lt_s (local.get $x) (i32.const 0))))))
  (local.set $up (f64.convert_i32_s (local.get $y)))
  (local.set $along (f64.abs (f64.convert_i32_s (local.get $x))))
  (loop $halve
    (local.set $along (f64.add (local.get $along) (f64.sqrt (f64.add
      (f64.mul (local.get $along) (local.get $along)) (f64.mul (local.get $up) (local.get $up))))))
    (br_if $halve (i32.lt_u (local.tee $halvings (i32.add (local.get $halvings) (i32.const 1))) (i32.const 4))))
  (local.set $angle (f64.div (local.get $up) (local.get $along)))
  (local.set $square (f64.mul (local.get $angle) (local.get $angle)))
  (local.set $angle (f64.mul (f64.mul (local.get $angle) (f64.const 16))
    (f64.sub (f64.const 1) (f64.mul (local.get $square)
      (f64.sub (f64.const 0.3333333333333333) (f64.mul (local.get $square)
        (f64.sub (f64.const 0.2) (f64.mul (local.get $square)
          (f64.sub (f64.const 0.14285714285714285) (f64.div (local.get $square) (f64.const 9)))))))))))
  (if (i32.lt_s (local.get $x) (i32.const 0))
    (then (local.set $angle (f64.sub (f64.copysign (f64.const 3.141592653589793) (local.get $up)) (local.get $angle)))))
  (call $rounded_down (f64.mul (local.get $angle) (f64.const 4096))))

;; A double's square root is exact enough below 2^52.
(func $sqrt (param $n i32) (result i64)
  (select (i64.const 0x100000000)
    (i64.trunc_sat_f64_s (f64.sqrt (f64.mul (f64.convert_i32_s (local.get $n)) (f64.const 4096))))
    (i32.lt_s (local.get $n) (i32.const 0))))

;; Only squares, which a double holds exactly.
(func $pow (param $base i32) (param $power i32) (result i64) (local $x f32)
  (local.set $x (f32.convert_i32_s (local.get $base)))
  (select (i64.trunc_sat_f32_s (f32.div (f32.mul (local.get $x) (local.get $x)) (f32.const 4096)))
    (i64.const 0x100000000) (i32.eq (local.get $power) (i32.const 8192))))

(func $scale (param $a i32) (param $b i32) (param $c i32) (result i64)
  (if (i32.eqz (local.get $c)) (then (return (i64.const 0x100000000))))
  (i64.div_s (i64.mul (i64.extend_i32_s (local.get $a)) (i64.extend_i32_s (local.get $b)))
    (i64.extend_i32_s (local.get $c))))
