module {
  func.func @kernel() -> i9 {
    %true = arith.constant true
    %c249_i9 = arith.constant 249 : i9
    %0 = arith.extui %true : i1 to i9
    %1 = arith.floordivsi %0, %c249_i9 : i9
    return %1 : i9
  }
}

// the program after the pipeline changes ret0
// The pass at fault is arith-int-range-narrowing.

// bittrue reproducer
// {"version": 1,
//  "top": "kernel",
//  "engines": ["interp"],
//  "inputs": [],
//  "expected": {"ret0": 0},
//  "pipeline": "func.func(arith-int-range-narrowing{int-bitwidths-supported=8,16,32})"}
