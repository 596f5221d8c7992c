;; A web page's sparse memories, which have room for the longest songs and are nearly all unused.
;; Their addresses are from SPARSE upward. Each 64 KiB of them is added to the module's memory
;; when it is first used. A number in them must be aligned, so that it lies in one such block.

;; Where an address really is. One below SPARSE stays as it is.
(func $sparse.locate (param $address i32) (result i32) (local $entry i32) (local $block i32)
  (if (i32.lt_u (local.get $address) (global.get $SPARSE)) (then (return (local.get $address))))
  (local.set $entry (i32.add (global.get $SPARSE_BLOCKS)
    (i32.shl (i32.shr_u (i32.sub (local.get $address) (global.get $SPARSE)) (i32.const 16)) (i32.const 2))))
  (if (i32.eqz (local.tee $block (i32.load (local.get $entry)))) (then
    (if (i32.lt_s (local.tee $block (memory.grow (i32.const 1))) (i32.const 0)) (then unreachable))
    (i32.store (local.get $entry) (local.tee $block (i32.shl (local.get $block) (i32.const 16))))))
  (i32.add (local.get $block) (i32.and (local.get $address) (i32.const 0xFFFF))))

;; The rest do what those of subset/helpers.wat do, a byte at a time.

(func $sparse.equals (param $a i32) (param $b i32) (param $left i32) (result i32)
  (loop $bytes
    (if (local.get $left) (then
      (local.set $left (i32.sub (local.get $left) (i32.const 1)))
      (br_if $bytes (i32.eq
        (i32.load8_u (call $sparse.locate (i32.add (local.get $a) (local.get $left))))
        (i32.load8_u (call $sparse.locate (i32.add (local.get $b) (local.get $left))))))
      (return (i32.const 0)))))
  (i32.const 1))

(func $sparse.fill (param $to i32) (param $byte i32) (param $left i32)
  (loop $bytes
    (if (local.get $left) (then
      (local.set $left (i32.sub (local.get $left) (i32.const 1)))
      (i32.store8 (call $sparse.locate (i32.add (local.get $to) (local.get $left))) (local.get $byte))
      (br $bytes)))))

;; The blocks may overlap, so a copy upward starts from the end.
(func $sparse.copy (param $to i32) (param $from i32) (param $length i32) (local $left i32) (local $at i32)
  (local.set $left (local.get $length))
  (loop $bytes
    (if (local.get $left) (then
      (local.set $at (select
        (i32.sub (local.get $left) (i32.const 1))
        (i32.sub (local.get $length) (local.get $left))
        (i32.gt_u (local.get $to) (local.get $from))))
      (i32.store8 (call $sparse.locate (i32.add (local.get $to) (local.get $at)))
        (i32.load8_u (call $sparse.locate (i32.add (local.get $from) (local.get $at)))))
      (local.set $left (i32.sub (local.get $left) (i32.const 1)))
      (br $bytes)))))
