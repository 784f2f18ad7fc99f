module {
  func.func @kernel(%arg0: memref<3x3xi2>, %arg1: memref<3x3xf64>, %arg2: i8) {
    affine.for %arg3 = 0 to 3 {
      affine.for %arg4 = 0 to 3 {
        %0 = affine.load %arg1[%arg3, %arg4] : memref<3x3xf64>
        %1 = arith.fptoui %0 : f64 to i18
        %2 = allo.bit_reverse(%1 : i18)
        %3 = arith.extsi %arg2 : i8 to i18
        %4 = arith.ceildivsi %2, %3 : i18
        %5 = arith.trunci %4 : i18 to i2
        affine.store %5, %arg0[%arg3, %arg4] : memref<3x3xi2>
      }
    }
    return
  }
}

// LLVM 22.1.8 takes the wrong sign for the second lane of a vectorised i18 bitreverse. It shows with `opt -O2` and
// `llc -O2` alone.

// bittrue reproducer
// {"version": 1,
//  "top": "kernel",
//  "engines": ["interp", "jit"],
//  "opt": 2,
//  "inputs": [[[0, 0, 0], [0, 0, 0], [0, 0, 0]], [[0, 0, 0], [0, 1, 0], [0, 0, 0]], 3],
//  "expected": {"arg0": [[0, 0, 0], [0, -2, 0], [0, 0, 0]],
//    "arg1": [[0, 0, 0], [0, 1, 0], [0, 0, 0]]}}
