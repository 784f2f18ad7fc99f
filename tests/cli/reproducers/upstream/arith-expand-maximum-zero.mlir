module {
  func.func @kernel(%arg0: f32, %arg1: f32) -> f32 {
    %0 = arith.maximumf %arg0, %arg1 : f32
    return %0 : f32
  }
}

// the program after the pipeline changes ret0
// The pass at fault is arith-expand.

// bittrue reproducer
// {"version": 1,
//  "top": "kernel",
//  "engines": ["interp"],
//  "inputs": [0, -0.0],
//  "expected": {"ret0": 0},
//  "pipeline": "arith-expand"}
