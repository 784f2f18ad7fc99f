module {
  func.func @kernel(%arg0: i8, %arg1: i8, %arg2: index, %arg3: index, %arg4: index) -> i8 {
    %0 = scf.for %arg5 = %arg4 to %arg2 step %arg3 iter_args(%arg6 = %arg0) -> (i8) {
      scf.yield %arg1 : i8
    }
    return %0 : i8
  }
}

// the program after the pipeline changes ret0
// The pass at fault is scf-for-loop-peeling.

// bittrue reproducer
// {"version": 1,
//  "top": "kernel",
//  "engines": ["interp"],
//  "inputs": [1, 0, 0, 2, 1],
//  "expected": {"ret0": 1},
//  "pipeline": "func.func(scf-for-loop-peeling)"}
