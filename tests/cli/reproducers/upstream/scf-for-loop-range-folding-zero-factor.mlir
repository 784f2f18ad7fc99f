module {
  func.func @kernel(%arg0: memref<1x1xi1>) {
    %0 = arith.constant 0 : index
    %1 = arith.constant 1 : index
    scf.for %2 = %0 to %0 step %1 {
      %3 = arith.muli %2, %0 : index
      %4 = arith.index_cast %3 : index to i1
      memref.store %4, %arg0[%0, %0] : memref<1x1xi1>
    }
    return
  }
}

// the program after the pipeline fails on an input that is fine before: scf.for has a step that is not positive
// The pass at fault is scf-for-loop-range-folding.

// bittrue reproducer
// {"version": 1,
//  "top": "kernel",
//  "engines": ["interp"],
//  "inputs": [[[0]]],
//  "expected": {"arg0": [[0]]},
//  "pipeline": "func.func(scf-for-loop-range-folding)"}
