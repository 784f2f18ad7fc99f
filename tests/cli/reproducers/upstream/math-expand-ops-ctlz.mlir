module {
  func.func @kernel(%arg0: i7) -> i7 {
    %0 = math.ctlz %arg0 : i7
    return %0 : i7
  }
}

// the program after the pipeline changes ret0
// The pass at fault is math-expand-ops.

// bittrue reproducer
// {"version": 1,
//  "top": "kernel",
//  "engines": ["interp"],
//  "inputs": [1],
//  "expected": {"ret0": 6},
//  "pipeline": "func.func(math-expand-ops)"}
