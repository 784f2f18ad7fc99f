module {
  func.func @kernel() -> index {
    %c2 = arith.constant 2 : index
    %0 = arith.index_castui %c2 : index to i1
    %1 = arith.index_castui %0 : i1 to index
    return %1 : index
  }
}

// the program after the pipeline changes ret0
// The pass at fault is canonicalize.

// bittrue reproducer
// {"version": 1,
//  "top": "kernel",
//  "engines": ["interp"],
//  "inputs": [],
//  "expected": {"ret0": 0},
//  "pipeline": "canonicalize{top-down=false}"}
