#map = affine_map<() -> (0, 0)>
module {
  func.func @kernel() {
    affine.for %arg0 = 0 to min #map() {
    }
    return
  }
}

// the pass 'arith-int-range-narrowing' died of SIGSEGV
// The pass at fault is arith-int-range-narrowing.

// bittrue reproducer
// {"version": 1,
//  "top": "kernel",
//  "engines": ["interp"],
//  "inputs": [],
//  "pipeline": "func.func(arith-int-range-narrowing{int-bitwidths-supported=32})"}
