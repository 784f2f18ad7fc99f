module {
  func.func @kernel(%arg0: memref<1x1xi1>) {
    %0 = affine.load %arg0[0, 0] : memref<1x1xi1>
    %collapse_shape = memref.collapse_shape %arg0 [[0, 1]] : memref<1x1xi1> into memref<1xi1>
    %1 = affine.load %collapse_shape[0] : memref<1xi1>
    return
  }
}

// the pass 'affine-data-copy-generate' left invalid IR: operand #0 does not dominate this use
// The pass at fault is affine-data-copy-generate.

// bittrue reproducer
// {"version": 1,
//  "top": "kernel",
//  "engines": ["interp"],
//  "inputs": [[[0]]],
//  "expected": {"arg0": [[0]]},
//  "pipeline": "func.func(affine-data-copy-generate{generate-dma=false fast-mem-space=0})"}
