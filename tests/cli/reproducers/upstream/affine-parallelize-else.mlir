#set = affine_set<(d0) : (-d0 + 1 >= 0)>
module {
  func.func @kernel(%arg0: memref<1x1xi1>, %arg1: i1, %arg2: i1) {
    affine.for %arg3 = 0 to 3 step 2 {
      affine.if #set(%arg3) {
        affine.store %arg1, %arg0[0, 0] : memref<1x1xi1>
      } else {
        affine.store %arg2, %arg0[0, 0] : memref<1x1xi1>
      }
    }
    return
  }
}

// the program after the pipeline fails on an input that is fine before: affine.store writes cell [0][0] of the buffer in iteration (2) of affine.parallel, and races with affine.store, which writes it in iteration (0)
// The pass at fault is affine-parallelize.

// bittrue reproducer
// {"version": 1,
//  "top": "kernel",
//  "engines": ["interp"],
//  "inputs": [[[0]], 0, 0],
//  "expected": {"arg0": [[0]]},
//  "pipeline": "func.func(affine-parallelize)"}
