;; Stores the squares of 0 to 99, and prints their sum.
(module
  (import "env" "report" (func $report (param i32)))
  (memory 1)
  (func (export "_start") (local $i i32) (local $sum i32)
    (loop $next
      (i32.store (i32.mul (local.get $i) (i32.const 4)) (i32.mul (local.get $i) (local.get $i)))
      (local.set $sum (i32.add (local.get $sum) (i32.load (i32.shl (local.get $i) (i32.const 2)))))
      (local.set $i (i32.add (local.get $i) (i32.const 1)))
      (br_if $next (i32.lt_s (local.get $i) (i32.const 100))))
    (call $report (local.get $sum))))
