;; Runs frame after frame, as `Machine.run` does, and shares the work between the regions and the
;; interpreter. Names in capitals are layout.py's, and `$at.pc` is the address of that register.

;; What the interpreter is doing. Only cold code gathers heat, and so comes to be translated.
(global $COLD i32 (i32.const 0))
(global $FINISHING i32 (i32.const 1))  ;; the end of a frame, which a region has left to it
(global $RESUMING i32 (i32.const 2))   ;; the start of the next, up to the first entry
(global $mode (mut i32) (i32.const 0))

;; The cycle count at which a breakpoint was last tested, and the answer.
(global $tested_at (mut i64) (i64.const -1))
(global $tested_opcode (mut i32) (i32.const 0))

(func (export "run") (local $change i32)
  (global.set $tested_at (i64.const -1))
  (local.set $change (global.get $PLAN))
  (global.set $memory_size (i32.load (global.get $at.memory_size)))
  (i32.store (global.get $at.reason) (global.get $PAUSED))
  (loop $frame
    (if (call $must_pause) (then (return)))
    (block $over
      (if (i32.eqz (i32.load (global.get $at.is_latched))) (then
        (if (i64.ge_s (i64.load (global.get $at.frames)) (i64.load (global.get $at.plan_end)))
          (then (return)))
        (local.set $change (call $current_change (local.get $change)))
        (call $begin_frame (i64.load (global.get $at.frames)) (local.get $change))
        (i32.store (global.get $at.is_latched) (i32.const 1))
        (br_if $over (call $is_past_deadline))))
      (i32.store (global.get $at.reason) (call $execute))
      (if (i32.ne (i32.load (global.get $at.reason)) (global.get $FRAME_OVER)) (then (return))))
    (call $count_frame)
    (i32.store (global.get $at.reason) (call $end_frame))
    (br_if $frame (i32.eq (i32.load (global.get $at.reason)) (global.get $PAUSED)))))

(func $must_pause (result i32)
  (i64.ge_s (i64.load (global.get $at.frames)) (i64.load (global.get $at.last_frame)))
  (i32.or (i64.ge_s (i64.load (global.get $at.cycles)) (i64.load (global.get $at.limit))))
  (if (then (return (i32.const 1))))
  (if (i32.ne (global.get $STOP_OPCODE) (i32.load8_u (i32.add (global.get $CODE)
      (i32.mul (i32.load (global.get $at.pc)) (global.get $INSTRUCTION_BYTES)))))
    (then (return (i32.const 0))))
  ;; A breakpoint between two frames is tested before the second begins. If that frame is to run
  ;; no instruction, Python would test it again too late, so Python must test it now.
  (if (call $is_past_deadline) (then (return (i32.const 1))))
  (i32.eq (global.get $STOP_OPCODE) (call $opcode_at_breakpoint
    (i32.load (global.get $at.pc)) (i32.load (global.get $at.sp)) (i64.load (global.get $at.cycles)))))

;; STOP_OPCODE, unless the condition is false. A frame's start does not change the answer.
(func $opcode_at_breakpoint (param $pc i32) (param $sp i32) (param $cycles i64) (result i32)
  (if (i64.ne (local.get $cycles) (global.get $tested_at)) (then
    (global.set $tested_at (local.get $cycles))
    (global.set $tested_opcode (call $test_condition (local.get $pc) (local.get $sp) (local.get $cycles)))))
  (global.get $tested_opcode))

(func $is_past_deadline (result i32)
  (i64.ge_s (i64.load (global.get $at.cycles)) (i64.load (global.get $at.deadline))))

;; The plan's changes of input are in order, and end with one that never comes.
(func $current_change (param $change i32) (result i32) (local $next i32)
  (loop $search
    (local.set $next (i32.add (local.get $change) (global.get $CHANGE_BYTES)))
    (if (i64.le_s (i64.load (local.get $next)) (i64.load (global.get $at.frames)))
      (then (local.set $change (local.get $next)) (br $search))))
  (local.get $change))

;; This is `Timing.end_frame`.
(func $count_frame
  (i32.store (global.get $at.was_busy) (call $is_past_deadline))
  (i64.store (global.get $at.deadline) (i64.add (i64.load (global.get $at.clock))
    (call $smaller (i64.load (global.get $at.deadline)) (i64.load (global.get $at.cycles)))))
  (i32.store (global.get $at.is_latched) (i32.const 0))
  (i64.store (global.get $at.frames) (i64.add (i64.load (global.get $at.frames)) (i64.const 1))))

(func $smaller (param $a i64) (param $b i64) (result i64)
  (select (local.get $a) (local.get $b) (i64.lt_s (local.get $a) (local.get $b))))

;; Runs the CPU until the frame is over or it must stop, and gives the reason.
(func $execute (result i32) (local $reason i32)
  (global.set $mode (select (global.get $RESUMING) (global.get $COLD)
    (i32.eq (global.get $mode) (global.get $FINISHING))))
  (loop $next
    (if (call $may_enter) (then
      (local.set $reason (call $run_regions))
      (global.set $mode (select (global.get $FINISHING) (global.get $COLD)
        (i32.eq (local.get $reason) (global.get $BUDGET))))
      (if (i32.eq (local.get $reason) (global.get $FRAME_OVER)) (then (return (local.get $reason))))))
    (local.set $reason (call $interpret (global.get $mode)))
    (br_if $next (i32.eq (local.get $reason) (global.get $AT_ENTRY))))
  (local.get $reason))

(func $may_enter (result i32)
  (i32.ne (call $entry (i32.load (global.get $at.pc))) (i32.const 0))
  (i32.and (i32.le_u (i32.load (global.get $at.sp)) (global.get $HIGHEST_SP)))
  (i32.and (i32.le_u (i32.load (global.get $at.rp)) (global.get $HIGHEST_RP))))

(func $entry (param $address i32) (result i32)
  (i32.load (i32.add (global.get $ENTRIES) (i32.shl (local.get $address) (i32.const 2)))))

;; Goes from region to region. Each gives the address to go on from, or -1 after an exit.
(func $run_regions (result i32)
  (local $budget i64) (local $spent i64) (local $pc i32) (local $entry i32) (local $reason i32)
  (local.set $budget (i64.sub
    (call $smaller (i64.load (global.get $at.deadline)) (i64.load (global.get $at.limit)))
    (i64.load (global.get $at.cycles))))
  (if (i64.le_s (local.get $budget) (i64.const 0)) (then (return (global.get $BUDGET))))
  (i64.store32 (global.get $LEFT) (local.get $budget))
  (local.set $pc (i32.load (global.get $at.pc)))
  (local.set $reason (block $left (result i32)
    (loop $next
      (local.set $entry (i32.load (i32.add (global.get $ENTRIES) (i32.shl (local.get $pc) (i32.const 2)))))
      (if (i32.eqz (local.get $entry)) (then
        (i32.store8 (i32.add (global.get $MISSED) (local.get $pc)) (i32.const 1))
        (i32.store (global.get $at.pc) (local.get $pc))
        (br $left (global.get $GAVE_UP))))
      (local.set $pc (call_indirect (param i32) (result i32)
        (local.get $entry) (i32.shr_u (local.get $entry) (i32.const 16))))
      (br_if $next (i32.ge_s (local.get $pc) (i32.const 0))))
    (call $take_exit)))
  (local.set $spent (i64.sub (local.get $budget) (i64.load32_s (global.get $LEFT))))
  (call $increase (global.get $at.cycles) (local.get $spent))
  (call $increase (global.get $at.region_cycles) (local.get $spent))
  (local.get $reason))

(func $increase (param $register i32) (param $amount i64)
  (i64.store (local.get $register) (i64.add (i64.load (local.get $register)) (local.get $amount))))

;; Writes down all that a region had kept in its head, and gives its reason. See `Exit.to_bytes`.
(func $take_exit (result i32) (local $at i32) (local $end i32) (local $unknown i32)
  (i32.store (global.get $at.pc) (i32.load offset=4 (global.get $EXIT)))
  (i32.store (global.get $LEFT) (i32.sub (i32.load (global.get $LEFT)) (i32.load offset=8 (global.get $EXIT))))
  (i32.store (global.get $at.sp) (i32.sub (i32.load (global.get $at.sp)) (i32.load offset=12 (global.get $EXIT))))
  (local.set $at (i32.add (global.get $EXIT) (i32.const 20)))
  (local.set $end (i32.add (local.get $at) (i32.load offset=16 (global.get $EXIT))))
  (local.set $unknown (global.get $CELLS))
  (block $done (loop $next
    (br_if $done (i32.eq (local.get $at) (local.get $end)))
    (block $pushed (block $return (block $constant (block $local
      (br_table $local $constant $return (i32.load (local.get $at))))
      (call $push (global.get $at.sp) (i32.load (local.get $unknown)))
      (local.set $unknown (i32.add (local.get $unknown) (i32.const 4)))
      (br $pushed))
      (call $push (global.get $at.sp) (i32.load offset=4 (local.get $at)))
      (br $pushed))
      (call $push (global.get $at.rp) (i32.load offset=4 (local.get $at))))
    (local.set $at (i32.add (local.get $at) (i32.const 8)))
    (br $next)))
  (i32.load (global.get $EXIT)))

(func $push (param $register i32) (param $cell i32)
  (i32.store (i32.load (local.get $register)) (local.get $cell))
  (i32.store (local.get $register) (i32.add (i32.load (local.get $register)) (i32.const 4))))

;; The interpreter has run from one address to the other, and jumped. See `profile.Counts`.
(func $count (param $first i32) (param $last i32) (param $target i32) (local $at i32) (local $run i32)
  (local.set $run (i32.add (i32.sub (local.get $last) (local.get $first)) (i32.const 1)))
  (call $increase (global.get $at.jit_countdown) (i64.extend_i32_s (i32.sub (i32.const 0) (local.get $run))))
  (local.set $at (call $counts_of (local.get $first)))
  (i32.store (local.get $at) (i32.add (i32.load (local.get $at)) (local.get $run)))
  (local.set $at (call $counts_of (local.get $last)))
  (i32.store offset=8 (local.get $at) (select (local.get $target) (i32.const -1)
    (i32.or (i32.eqz (i32.load offset=4 (local.get $at)))
      (i32.eq (i32.load offset=8 (local.get $at)) (local.get $target)))))
  (i32.store offset=4 (local.get $at) (i32.add (i32.load offset=4 (local.get $at)) (i32.const 1))))

(func $counts_of (param $address i32) (result i32) (local $at i32) (local $length i32)
  (local.set $at (i32.add (global.get $COUNTS) (i32.mul (local.get $address) (global.get $COUNTS_BYTES))))
  (if (i64.eqz (i64.load (local.get $at))) (then
    (local.set $length (i32.load (global.get $COUNTED_LENGTH)))
    (i32.store (i32.add (global.get $COUNTED) (i32.shl (local.get $length) (i32.const 2))) (local.get $address))
    (i32.store (global.get $COUNTED_LENGTH) (i32.add (local.get $length) (i32.const 1)))))
  (local.get $at))
