module {
  func.func @kernel(%arg0: i8, %arg1: i8) -> i8 {
    %c0_i8 = arith.constant 0 : i8
    %c0_i8_0 = arith.constant 0 : i8
    %0 = scf.for unsigned %arg2 = %c0_i8_0 to %arg1 step %arg0 iter_args(%arg3 = %c0_i8) -> (i8)  : i8 {
      %1 = arith.maxsi %arg3, %arg2 : i8
      scf.yield %1 : i8
    }
    return %0 : i8
  }
}

// the program after the pipeline changes ret0; the first op whose result differs is arith.maxsi
// The pass at fault is arith-unsigned-when-equivalent.

// bittrue reproducer
// {"version": 1,
//  "top": "kernel",
//  "engines": ["interp"],
//  "inputs": [1, -1],
//  "expected": {"ret0": 127},
//  "pipeline": "func.func(arith-unsigned-when-equivalent)"}
