module {
  func.func @kernel(%arg0: memref<1x1xi1>) {
    %c0 = arith.constant 0 : index
    %c0_0 = arith.constant 0 : index
    %c0_1 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    scf.for %arg1 = %c0_1 to %c0_0 step %c1 {
      %0:2 = affine.delinearize_index %arg1 into (%c0_0, 1) : index, index
      %1 = arith.index_castui %0#1 : index to i1
      memref.store %1, %arg0[%c0, %c0] : memref<1x1xi1>
    }
    return
  }
}

// the pass 'int-range-optimizations' left invalid IR: 'affine.delinearize_index' op no basis element may be statically non-positive
// The pass at fault is int-range-optimizations.

// bittrue reproducer
// {"version": 1,
//  "top": "kernel",
//  "engines": ["interp"],
//  "inputs": [[[0]]],
//  "expected": {"arg0": [[0]]},
//  "pipeline": "func.func(int-range-optimizations)"}
