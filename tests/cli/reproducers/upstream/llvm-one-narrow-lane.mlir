module {
  func.func @kernel(%arg0: memref<1x2x2xi4>, %arg1: i4, %arg2: index, %arg3: index, %arg4: index) -> vector<1x1xi4> {
    %c2_i4 = arith.constant 2 : i4
    %0 = vector.broadcast %c2_i4 : i4 to vector<1x1xi4>
    %1 = vector.transfer_read %arg0[%arg2, %arg3, %arg4], %arg1 {in_bounds = [true]} : memref<1x2x2xi4>, vector<1xi4>
    %2 = vector.outerproduct %1, %1, %0 {kind = #vector.kind<minui>} : vector<1xi4>, vector<1xi4>
    return %2 : vector<1x1xi4>
  }
}

// jit and interp differ in ret0

// bittrue reproducer
// {"version": 1,
//  "top": "kernel",
//  "engines": ["interp", "jit"],
//  "opt": 0,
//  "inputs": [[[[0, 0], [0, -1]]], 0, 0, 1, 1],
//  "expected": {"ret0": [[1]],
//    "arg0": [[[0, 0], [0, -1]]]}}
