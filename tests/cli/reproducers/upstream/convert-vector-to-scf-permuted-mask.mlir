#map = affine_map<(d0, d1, d2) -> (d2, d0)>
module {
  func.func @kernel(%arg0: memref<1x1x1xi2>, %arg1: i2) -> vector<1x4xi2> {
    %c0 = arith.constant 0 : index
    %c0_0 = arith.constant 0 : index
    %c0_1 = arith.constant 0 : index
    %cst = arith.constant dense<false> : vector<4x1xi1>
    %0 = vector.transfer_read %arg0[%c0, %c0_0, %c0_1], %arg1, %cst {in_bounds = [true, false], permutation_map = #map} : memref<1x1x1xi2>, vector<1x4xi2>
    return %0 : vector<1x4xi2>
  }
}

// the program after the pipeline fails on an input that is fine before: vector.extract is given a position outside its vector, and the poison that it gives reaches a branch
// The pass at fault is convert-vector-to-scf.

// bittrue reproducer
// {"version": 1,
//  "top": "kernel",
//  "engines": ["interp"],
//  "inputs": [[[[0]]], 0],
//  "expected": {"ret0": [[0, 0, 0, 0]],
//    "arg0": [[[0]]]},
//  "pipeline": "convert-vector-to-scf"}
