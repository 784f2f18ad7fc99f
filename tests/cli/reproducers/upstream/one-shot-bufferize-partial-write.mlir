module {
  func.func @kernel(%arg0: vector<4xi8>, %arg1: tensor<2x4xi8>) -> tensor<2x4xi8> {
    %c0 = arith.constant 0 : index
    %c0_0 = arith.constant 0 : index
    %0 = vector.transfer_write %arg0, %arg1[%c0, %c0_0] {in_bounds = [true]} : vector<4xi8>, tensor<2x4xi8>
    return %0 : tensor<2x4xi8>
  }
}

// the program after the pipeline changes ret0
// The pass at fault is one-shot-bufferize.

// bittrue reproducer
// {"version": 1,
//  "top": "kernel",
//  "engines": ["interp"],
//  "inputs": [[0, 0, 0, 0], [[0, 0, 0, 0], [0, 0, 0, 0]]],
//  "expected": {"ret0": [[0, 0, 0, 0], [0, 0, 0, 0]]},
//  "pipeline": "one-shot-bufferize{allow-return-allocs-from-loops}"}
