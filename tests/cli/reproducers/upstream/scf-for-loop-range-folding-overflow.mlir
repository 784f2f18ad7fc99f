module {
  func.func @kernel(%arg0: index, %arg1: index) -> index {
    %c0 = arith.constant 0 : index
    %c2 = arith.constant 2 : index
    %c1 = arith.constant 1 : index
    %0 = scf.for %arg2 = %c0 to %c2 step %c1 iter_args(%arg3 = %arg0) -> (index) {
      %1 = arith.addi %arg2, %arg1 : index
      scf.yield %1 : index
    }
    return %0 : index
  }
}

// the program after the pipeline changes ret0
// The pass at fault is scf-for-loop-range-folding.

// bittrue reproducer
// {"version": 1,
//  "top": "kernel",
//  "engines": ["interp"],
//  "inputs": [0, "9223372036854775806"],
//  "expected": {"ret0": "9223372036854775807"},
//  "pipeline": "func.func(scf-for-loop-range-folding)"}
