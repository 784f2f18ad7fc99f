module {
  func.func @kernel() {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c1_0 = arith.constant 1 : index
    scf.for %arg0 = %c0 to %c0 step %c1 {
      scf.for %arg1 = %c0 to %c0 step %c1_0 {
      }
    }
    return
  }
}

// the pass 'affine-loop-coalescing' left invalid IR: 'affine.delinearize_index' op no basis element may be statically non-positive
// The pass at fault is affine-loop-coalescing.

// bittrue reproducer
// {"version": 1,
//  "top": "kernel",
//  "engines": ["interp"],
//  "inputs": [],
//  "pipeline": "affine-loop-coalescing"}
