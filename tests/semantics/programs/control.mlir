// The greatest common divisor by scf.while, by branches and by recursion, and
// Fibonacci numbers by carried values that swap.
// CASE: {"inputs": [84, 120], "expected": [12, 12, 12, 3]}
// CASE: {"inputs": [13, 0], "expected": [13, 13, 13, 233]}
// CASE: {"inputs": [0, 9], "expected": [9, 9, 9, 0]}
func.func @gcd(%a: i8, %b: i8) -> i8 {
  %zero = arith.constant 0 : i8
  %done = arith.cmpi eq, %b, %zero : i8
  %r = scf.if %done -> i8 {
    scf.yield %a : i8
  } else {
    %rest = arith.remui %a, %b : i8
    %deeper = func.call @gcd(%b, %rest) : (i8, i8) -> i8
    scf.yield %deeper : i8
  }
  return %r : i8
}
func.func @f(%a: i8, %b: i8) -> (i8, i8, i8, i16) {
  %zero = arith.constant 0 : i8
  %looped:2 = scf.while (%p = %a, %q = %b) : (i8, i8) -> (i8, i8) {
    %go = arith.cmpi ne, %q, %zero : i8
    scf.condition(%go) %p, %q : i8, i8
  } do {
  ^bb0(%p: i8, %q: i8):
    %rest = arith.remui %p, %q : i8
    scf.yield %q, %rest : i8, i8
  }
  %called = call @gcd(%a, %b) : (i8, i8) -> i8
  %one = arith.constant 1 : i8
  %mask = arith.constant 15 : i8
  %n = arith.andi %a, %mask : i8
  %f0 = arith.constant 0 : i16
  %f1 = arith.constant 1 : i16
  %fibonacci:2 = scf.for %i = %zero to %n step %one iter_args(%p = %f0, %q = %f1) -> (i16, i16) : i8 {
    %next = arith.addi %p, %q : i16
    scf.yield %q, %next : i16, i16
  }
  cf.br ^head(%a, %b : i8, i8)
^head(%p: i8, %q: i8):
  %go = arith.cmpi ne, %q, %zero : i8
  cf.cond_br %go, ^body, ^end
^body:
  %rest = arith.remui %p, %q : i8
  cf.br ^head(%q, %rest : i8, i8)
^end:
  return %looped#0, %called, %p, %fibonacci#0 : i8, i8, i8, i16
}
