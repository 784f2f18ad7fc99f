module {
  func.func @kernel(%arg0: memref<2x2x!allo.Fixed<8, 6>>, %arg1: i9, %arg2: i2) attributes {itypes = "sss", otypes = ""} {
    affine.for %arg3 = 0 to 2 {
      %0 = affine.load %arg0[1, %arg3] : memref<2x2x!allo.Fixed<8, 6>>
      %1 = allo.fixed_to_int(%0) : !allo.Fixed<8, 6> -> i2
      %2 = arith.cmpi eq, %1, %arg2 : i2
      %c1_i2 = arith.constant 1 : i2
      %3 = arith.select %2, %c1_i2, %1 : i2
      %4 = arith.extsi %3 : i2 to i9
      %5 = arith.floordivsi %arg1, %4 : i9
      %6 = allo.int_to_fixed(%5) : i9 -> !allo.Fixed<8, 6>
      affine.store %6, %arg0[0, %arg3] : memref<2x2x!allo.Fixed<8, 6>>
    }
    return
  }
}

// jit and interp differ in arg0; the first op whose result differs is arith.floordivsi

// bittrue reproducer
// {"version": 1,
//  "top": "kernel",
//  "engines": ["interp", "jit", "csim"],
//  "opt": 2,
//  "inputs": [[[0, 0], [0, -2]], 255, 0],
//  "expected": {"arg0": [[-1, 0], [0, -2]]}}
