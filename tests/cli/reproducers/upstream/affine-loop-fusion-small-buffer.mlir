module {
  func.func @kernel(%arg0: memref<1x1xi1>, %arg1: memref<2x2xi1>) {
    %1 = arith.constant 0 : i1
    affine.for %0 = 0 to 2 {
      affine.store %1, %arg1[%0, 0] : memref<2x2xi1>
    }
    affine.for %2 = 0 to 2 {
      %3 = affine.load %arg1[0, %2] : memref<2x2xi1>
      affine.store %3, %arg0[0, 0] : memref<1x1xi1>
    }
    return
  }
}

// the program after the pipeline fails on an input that is fine before: affine.load is out of bounds: the index is 1, but dimension 1 of the buffer has size 1
// The pass at fault is affine-loop-fusion.

// bittrue reproducer
// {"version": 1,
//  "top": "kernel",
//  "engines": ["interp"],
//  "inputs": [[[0]], [[0, 0], [0, 0]]],
//  "expected": {"arg0": [[0]],
//    "arg1": [[0, 0], [0, 0]]},
//  "pipeline": "func.func(affine-loop-fusion)"}
