module {
  func.func @kernel(%arg0: memref<3x3xi1>) {
    affine.for %0 = 0 to 3 {
      affine.for %1 = 0 to 2 {
        %2 = affine.load %arg0[0, %0] : memref<3x3xi1>
        affine.store %2, %arg0[%0, %1] : memref<3x3xi1>
      }
    }
    return
  }
}

// the program after the pipeline changes arg0
// The pass at fault is affine-loop-unroll-jam.

// bittrue reproducer
// {"version": 1,
//  "top": "kernel",
//  "engines": ["interp"],
//  "inputs": [[[1, 0, 0], [0, 0, 0], [0, 0, 0]]],
//  "expected": {"arg0": [[1, 1, 0], [1, 1, 0], [0, 0, 0]]},
//  "pipeline": "func.func(affine-loop-unroll-jam{unroll-jam-factor=3})"}
