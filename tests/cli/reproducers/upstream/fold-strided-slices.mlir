module {
  func.func @kernel(%arg0: vector<4x4xbf16>) -> vector<3x4xbf16> {
    %cst = arith.constant dense<2.000000e+00> : vector<3x3xbf16>
    %0 = vector.insert_strided_slice %cst, %arg0 {offsets = [0, 1], strides = [1, 1]} : vector<3x3xbf16> into vector<4x4xbf16>
    %1 = vector.extract_strided_slice %0 {offsets = [0], sizes = [3], strides = [1]} : vector<4x4xbf16> to vector<3x4xbf16>
    return %1 : vector<3x4xbf16>
  }
}

// the program after the pipeline changes ret0
// The pass at fault is fold-tensor-subset-ops.

// bittrue reproducer
// {"version": 1,
//  "top": "kernel",
//  "engines": ["interp"],
//  "inputs": [[[0, 0, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0]]],
//  "expected": {"ret0": [[0, 2, 2, 2], [0, 2, 2, 2], [0, 2, 2, 2]]},
//  "pipeline": "fold-tensor-subset-ops"}
