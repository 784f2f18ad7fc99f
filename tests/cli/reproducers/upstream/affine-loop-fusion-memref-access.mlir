module {
  func.func @kernel(%arg0: memref<2xi1>, %arg1: index, %arg2: i1) {
    affine.for %arg3 = 0 to 2 {
      affine.for %arg4 = 0 to 2 {
        %0 = memref.load %arg0[%arg1] : memref<2xi1>
        %1 = arith.addi %0, %arg2 : i1
        affine.store %1, %arg0[%arg4] : memref<2xi1>
      }
    }
    affine.for %arg3 = 0 to 0 {
    }
    return
  }
}

// the program after the pipeline changes arg0
// The pass at fault is affine-loop-fusion.

// bittrue reproducer
// {"version": 1,
//  "top": "kernel",
//  "engines": ["interp"],
//  "inputs": [[0, 0], 1, 1],
//  "expected": {"arg0": [0, 0]},
//  "pipeline": "affine-loop-fusion"}
