module {
  func.func @kernel(%arg0: memref<4x1xi1>) {
    affine.for %0 = 0 to 2 {
      affine.for %1 = 0 to 3 {
        %2 = affine.load %arg0[%1 + 1, 0] : memref<4x1xi1>
        affine.store %2, %arg0[%1, 0] : memref<4x1xi1>
      }
    }
    return
  }
}

// the program after the pipeline changes arg0
// The pass at fault is affine-loop-tile.

// bittrue reproducer
// {"version": 1,
//  "top": "kernel",
//  "engines": ["interp"],
//  "inputs": [[[0], [0], [0], [1]]],
//  "expected": {"arg0": [[0], [1], [1], [1]]},
//  "pipeline": "affine-loop-tile{tile-size=2}"}
