module {
  func.func @kernel() -> i59 {
    %false = arith.constant false
    %c58_i59 = arith.constant 58 : i59
    %0 = arith.extui %false : i1 to i59
    %1 = arith.shrui %0, %c58_i59 : i59
    return %1 : i59
  }
}

// the program after the pipeline fails on an input that is fine before: arith.shrui shifts by its width or more, and the poison that it gives reaches the output ret0
// The pass at fault is arith-int-range-narrowing.

// bittrue reproducer
// {"version": 1,
//  "top": "kernel",
//  "engines": ["interp"],
//  "inputs": [],
//  "expected": {"ret0": 0},
//  "pipeline": "arith-int-range-narrowing{int-bitwidths-supported=32}"}
