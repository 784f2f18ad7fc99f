module {
  func.func @kernel(%arg0: i65) -> i65 {
    %c-1_i65 = arith.constant -1 : i65
    %0 = arith.floordivsi %c-1_i65, %arg0 : i65
    return %0 : i65
  }
}

// the program after the pipeline changes ret0; the first op whose result differs is arith.floordivsi
// The pass at fault is arith-expand.

// bittrue reproducer
// {"version": 1,
//  "top": "kernel",
//  "engines": ["interp"],
//  "inputs": [2],
//  "expected": {"ret0": -1},
//  "pipeline": "arith-expand"}
