module {
  func.func @kernel(%arg0: memref<1x1xi1>) {
    affine.for %0 = 0 to 0 {
      affine.for %1 = 0 to 0 {
        affine.for %2 = 0 to min affine_map<(d0) -> (d0, 0)>(%0) {
          %3 = affine.load %arg0[%2, %0] : memref<1x1xi1>
          affine.store %3, %arg0[0, 0] : memref<1x1xi1>
        }
      }
    }
    return
  }
}

// the pass 'affine-loop-coalescing' left invalid IR: 'affine.load' op operand cannot be used as a dimension id
// The pass at fault is affine-loop-coalescing.

// bittrue reproducer
// {"version": 1,
//  "top": "kernel",
//  "engines": ["interp"],
//  "inputs": [[[0]]],
//  "expected": {"arg0": [[0]]},
//  "pipeline": "affine-loop-coalescing"}
