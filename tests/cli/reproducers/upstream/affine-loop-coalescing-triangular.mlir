#map = affine_map<(d0) -> (d0)>
module {
  func.func @kernel() {
    affine.for %arg0 = 0 to 0 {
      affine.for %arg1 = 0 to #map(%arg0) {
        affine.for %arg2 = 0 to 0 {
        }
      }
    }
    return
  }
}

// the pass 'affine-loop-coalescing' left invalid IR: 'affine.for' op operand cannot be used as a symbol
// The pass at fault is affine-loop-coalescing.

// bittrue reproducer
// {"version": 1,
//  "top": "kernel",
//  "engines": ["interp"],
//  "inputs": [],
//  "pipeline": "func.func(affine-loop-coalescing)"}
