#map = affine_map<(d0) -> (d0, 1)>
module {
  func.func @kernel(%arg0: memref<1x1xi1>) {
    %false = arith.constant false
    affine.for %arg1 = 0 to 0 {
    }
    affine.for %arg1 = 1 to 3 {
      affine.for %arg2 = 0 to min #map(%arg1) {
        affine.store %false, %arg0[0, 0] : memref<1x1xi1>
      }
    }
    return
  }
}

// the pass 'affine-loop-fusion' left invalid IR: operand #0 does not dominate this use
// The pass at fault is affine-loop-fusion.

// bittrue reproducer
// {"version": 1,
//  "top": "kernel",
//  "engines": ["interp"],
//  "inputs": [[[0]]],
//  "expected": {"arg0": [[0]]},
//  "pipeline": "func.func(affine-loop-fusion{mode=producer})"}
