module {
  func.func @kernel(%arg0: vector<2xf32>, %arg1: f32, %arg2: index) -> f32 {
    %0 = vector.create_mask %arg2 : vector<2xi1>
    %1 = vector.mask %0 { vector.reduction <maximumf>, %arg0, %arg1 : vector<2xf32> into f32 } : vector<2xi1> -> f32
    return %1 : f32
  }
}

// jit and interp differ in ret0

// bittrue reproducer
// {"version": 1,
//  "top": "kernel",
//  "engines": ["interp", "jit"],
//  "opt": 0,
//  "inputs": [[0, 0], -1, 0],
//  "expected": {"ret0": -1}}
