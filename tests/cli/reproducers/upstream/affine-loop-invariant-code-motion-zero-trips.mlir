module {
  func.func @kernel(%arg0: memref<1x1x1xi1>) {
    %1 = arith.constant 0 : i1
    affine.for %0 = 0 to 0 {
      affine.store %1, %arg0[0, 0, 0] : memref<1x1x1xi1>
    }
    return
  }
}

// the program after the pipeline changes arg0
// The pass at fault is affine-loop-invariant-code-motion.

// bittrue reproducer
// {"version": 1,
//  "top": "kernel",
//  "engines": ["interp"],
//  "inputs": [[[[1]]]],
//  "expected": {"arg0": [[[1]]]},
//  "pipeline": "affine-loop-invariant-code-motion"}
