module {
  func.func @kernel(%arg0: memref<1xi1>, %arg1: i1, %arg2: index) {
    affine.store %arg1, %arg0[0] : memref<1xi1>
    %0 = affine.load %arg0[0] : memref<1xi1>
    memref.store %0, %arg0[%arg2] : memref<1xi1>
    return
  }
}

// the program after the pipeline changes arg0
// The pass at fault is affine-data-copy-generate.

// bittrue reproducer
// {"version": 1,
//  "top": "kernel",
//  "engines": ["interp"],
//  "inputs": [[1], 0, 0],
//  "expected": {"arg0": [0]},
//  "pipeline": "func.func(affine-data-copy-generate{generate-dma=false fast-mem-space=0})"}
