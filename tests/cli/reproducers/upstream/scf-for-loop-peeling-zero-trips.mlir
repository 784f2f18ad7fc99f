module {
  func.func @kernel(%arg0: memref<1xi1>, %arg1: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    scf.for %arg2 = %c0 to %arg1 step %c1 {
      %0 = arith.index_castui %c1 : index to i1
      memref.store %0, %arg0[%c0] : memref<1xi1>
    }
    return
  }
}

// the program after the pipeline changes arg0
// The pass at fault is scf-for-loop-peeling.

// bittrue reproducer
// {"version": 1,
//  "top": "kernel",
//  "engines": ["interp"],
//  "inputs": [[0], 0],
//  "expected": {"arg0": [0]},
//  "pipeline": "func.func(scf-for-loop-peeling{peel-front})"}
