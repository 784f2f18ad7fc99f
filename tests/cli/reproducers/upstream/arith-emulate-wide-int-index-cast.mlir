module {
  func.func @kernel(%arg0: index) -> i64 {
    %0 = arith.index_castui %arg0 : index to i64
    return %0 : i64
  }
}

// the program after the pipeline changes ret0
// The pass at fault is arith-emulate-wide-int.

// bittrue reproducer
// {"version": 1,
//  "top": "kernel",
//  "engines": ["interp"],
//  "inputs": [-1],
//  "expected": {"ret0": -1},
//  "pipeline": "func.func(arith-emulate-wide-int)"}
