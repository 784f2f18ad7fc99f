// With a = 2^4000 + n: (a * a) >> 4001 keeps n, a mod (2^2000 - 1) is n + 1,
// and a has 95 leading zeros.
// CASE: {"inputs": [12345], "expected": [12345, 12346, 95, -12345]}
func.func @f(%n: i16) -> (i32, i32, i32, i32) {
  %one = arith.constant 1 : i4096
  %c2000 = arith.constant 2000 : i4096
  %c4000 = arith.constant 4000 : i4096
  %c4001 = arith.constant 4001 : i4096
  %wide = arith.extui %n : i16 to i4096
  %top = arith.shli %one, %c4000 : i4096
  %a = arith.addi %top, %wide : i4096
  %square = arith.muli %a, %a : i4096
  %kept = arith.shrui %square, %c4001 : i4096
  %middle = arith.shli %one, %c2000 : i4096
  %modulus = arith.subi %middle, %one : i4096
  %rest = arith.remui %a, %modulus : i4096
  %zeros = math.ctlz %a : i4096
  %below = arith.subi %top, %a : i4096
  %back = arith.divsi %below, %one : i4096
  %r0 = arith.trunci %kept : i4096 to i32
  %r1 = arith.trunci %rest : i4096 to i32
  %r2 = arith.trunci %zeros : i4096 to i32
  %r3 = arith.trunci %back : i4096 to i32
  return %r0, %r1, %r2, %r3 : i32, i32, i32, i32
}
