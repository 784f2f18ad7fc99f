module {
  func.func @kernel(%arg0: bf16) -> bf16 {
    %0 = math.ceil %arg0 : bf16
    return %0 : bf16
  }
}

// the program after the pipeline changes ret0
// The pass at fault is math-expand-ops.

// bittrue reproducer
// {"version": 1,
//  "top": "kernel",
//  "engines": ["interp"],
//  "inputs": [-0.5],
//  "expected": {"ret0": -0.0},
//  "pipeline": "func.func(math-expand-ops)"}
