module {
  func.func @kernel(%arg0: index) {
    affine.for %arg1 = 0 to %arg0 {
      affine.for %arg2 = 0 to %arg0 {
      }
    }
    return
  }
}

// the program after the pipeline fails on an input that is fine before: affine.apply divides by a number that is not positive
// The pass at fault is affine-loop-coalescing.

// bittrue reproducer
// {"version": 1,
//  "top": "kernel",
//  "engines": ["interp"],
//  "inputs": [-1],
//  "pipeline": "func.func(affine-loop-coalescing)"}
