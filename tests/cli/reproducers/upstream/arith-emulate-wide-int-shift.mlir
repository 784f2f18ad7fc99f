module {
  func.func @kernel(%arg0: i64) -> i64 {
    %c0_i64 = arith.constant 0 : i64
    %0 = arith.shli %c0_i64, %arg0 : i64
    return %0 : i64
  }
}

// the program after the pipeline fails on an input that is fine before: arith.shrui shifts by its width or more, and the poison that it gives reaches the output ret0
// The pass at fault is arith-emulate-wide-int.

// bittrue reproducer
// {"version": 1,
//  "top": "kernel",
//  "engines": ["interp"],
//  "inputs": [0],
//  "expected": {"ret0": 0},
//  "pipeline": "func.func(arith-emulate-wide-int)"}
