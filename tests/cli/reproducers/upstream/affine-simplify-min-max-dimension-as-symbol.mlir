#map = affine_map<(d0) -> (d0 mod 2, 2)>
module {
  func.func @kernel(%arg0: memref<1x1xi1>) {
    %c0 = arith.constant 0 : index
    %false = arith.constant false
    affine.for %arg1 = 2 to 3 {
      %0 = affine.min #map(%arg1)
      memref.store %false, %arg0[%c0, %0] : memref<1x1xi1>
    }
    return
  }
}

// the pass 'affine-simplify-min-max' left invalid IR: dimensional operand cannot be used as a symbol
// The pass at fault is affine-simplify-min-max.

// bittrue reproducer
// {"version": 1,
//  "top": "kernel",
//  "engines": ["interp"],
//  "inputs": [[[0]]],
//  "expected": {"arg0": [[0]]},
//  "pipeline": "func.func(affine-simplify-min-max)"}
