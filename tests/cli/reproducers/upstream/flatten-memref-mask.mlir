module {
  func.func @kernel(%arg0: memref<1x1xf32>, %arg1: vector<2xi1>, %arg2: f32) -> vector<2xf32> {
    %c0 = arith.constant 0 : index
    %c0_0 = arith.constant 0 : index
    %0 = vector.transfer_read %arg0[%c0, %c0_0], %arg2, %arg1 {in_bounds = [true]} : memref<1x1xf32>, vector<2xf32>
    return %0 : vector<2xf32>
  }
}

// the program after the pipeline changes ret0
// The pass at fault is flatten-memref.

// bittrue reproducer
// {"version": 1,
//  "top": "kernel",
//  "engines": ["interp"],
//  "inputs": [[[0]], [0, 0], 1],
//  "expected": {"ret0": [1, 1],
//    "arg0": [[0]]},
//  "pipeline": "flatten-memref"}
