module {
  func.func @kernel(%arg0: i8, %arg1: tensor<2x2xi8>, %arg2: index) -> tensor<2x2xi8> {
    %cst = arith.constant dense<-127> : tensor<2x2xi8>
    %c0 = arith.constant 0 : index
    %c0_0 = arith.constant 0 : index
    %c0_1 = arith.constant 0 : index
    %0 = vector.create_mask %c0_1, %arg2 : vector<2x2xi1>
    %1 = vector.transfer_read %cst[%c0, %c0_0], %arg0, %0 {in_bounds = [true, true]} : tensor<2x2xi8>, vector<2x2xi8>
    %2 = vector.transfer_write %1, %arg1[%c0, %c0_0] {in_bounds = [true, true]} : vector<2x2xi8>, tensor<2x2xi8>
    return %2 : tensor<2x2xi8>
  }
}

// the program after the pipeline changes ret0
// The pass at fault is int-range-optimizations.

// bittrue reproducer
// {"version": 1,
//  "top": "kernel",
//  "engines": ["interp"],
//  "inputs": [0, [[0, 0], [0, 0]], 0],
//  "expected": {"ret0": [[0, 0], [0, 0]]},
//  "pipeline": "func.func(int-range-optimizations)"}
