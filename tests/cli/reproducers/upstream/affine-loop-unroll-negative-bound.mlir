#map = affine_map<()[s0] -> (-s0)>
module {
  func.func @kernel(%arg0: memref<1x1x1xi1>, %arg1: index) {
    %false = arith.constant false
    affine.for %arg2 = 0 to #map()[%arg1] {
      affine.store %false, %arg0[%arg2, 0, 0] : memref<1x1x1xi1>
    }
    return
  }
}

// the program after the pipeline fails on an input that is fine before: affine.store is out of bounds: the index is -3, but dimension 0 of the buffer has size 1
// The pass at fault is affine-loop-unroll.

// bittrue reproducer
// {"version": 1,
//  "top": "kernel",
//  "engines": ["interp"],
//  "inputs": [[[[0]]], 1],
//  "expected": {"arg0": [[[0]]]},
//  "pipeline": "func.func(affine-loop-unroll{unroll-factor=3})"}
