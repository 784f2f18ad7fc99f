module {
  func.func @kernel(%arg0: vector<1xi4>) -> i4 {
    %0 = vector.constant_mask [0] : vector<1xi1>
    %1 = vector.mask %0 { vector.reduction <xor>, %arg0 : vector<1xi4> into i4 } : vector<1xi1> -> i4
    return %1 : i4
  }
}

// the program after the pipeline changes ret0
// The pass at fault is canonicalize.

// bittrue reproducer
// {"version": 1,
//  "top": "kernel",
//  "engines": ["interp"],
//  "inputs": [[1]],
//  "expected": {"ret0": 0},
//  "pipeline": "canonicalize"}
