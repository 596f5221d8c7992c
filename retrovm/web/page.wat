;; What a page calls, besides the devices' own methods. The rest is in native/frames.wat.

;; The page calls this once, after it has filled the memory.
(func (export "power_on") (param $seed i32)
  (global.set $memory_size (i32.load (global.get $at.memory_size)))
  (i32.store (global.get $at.random) (local.get $seed)))

;; Runs the frame whose input has just been sampled. Gives 1 if the ROM has ended, in which case
;; the host has been told the cause.
(func (export "run_frame") (result i32)
  (if (i64.eqz (i64.load (global.get $at.frames))) (then (call $start_devices)))
  (call $begin_devices)
  (if (i32.eqz (call $is_past_deadline)) (then
    ;; A page has no regions, and in this mode the interpreter does not look for any.
    (if (i32.ne (call $interpret (global.get $FINISHING)) (global.get $FRAME_OVER))
      (then (return (i32.const 1))))))
  (call $count_frame)
  (i32.ne (call $end_frame) (global.get $PAUSED)))
