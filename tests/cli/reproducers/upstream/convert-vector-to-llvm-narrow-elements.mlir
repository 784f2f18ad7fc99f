module {
  func.func @kernel(%arg0: memref<1x3x3xi4>, %arg1: vector<3xi4>) {
    %c0 = arith.constant 0 : index
    %c0_0 = arith.constant 0 : index
    %c0_1 = arith.constant 0 : index
    vector.store %arg1, %arg0[%c0, %c0_0, %c0_1] : memref<1x3x3xi4>, vector<3xi4>
    return
  }
}

// the program after the pipeline changes arg0
// The pass at fault is convert-vector-to-llvm.

// bittrue reproducer
// {"version": 1,
//  "top": "kernel",
//  "engines": ["interp"],
//  "inputs": [[[[0, 0, 0], [0, 0, 0], [0, 0, 0]]], [0, 0, 1]],
//  "expected": {"arg0": [[[0, 0, 1], [0, 0, 0], [0, 0, 0]]]},
//  "pipeline": "convert-vector-to-llvm"}
