// A zero point that is no constant is broadcast as if it had the input's rank. The pass then
// reads past its shape, so it either dies or leaves invalid IR.
//
// RUN: exits 1 bittrue check %s | FileCheck %s
// CHECK: the pass 'tosa-to-linalg' {{left invalid IR|died}}

module {
  func.func @graph(%arg0: tensor<1xi8>, %arg1: tensor<1xi8>, %arg2: tensor<1x1x1x1xi8>) -> tensor<1x1x1x1xi8> {
    %0 = tosa.negate %arg2, %arg0, %arg1 : (tensor<1x1x1x1xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x1x1x1xi8>
    return %0 : tensor<1x1x1x1xi8>
  }
}

// bittrue reproducer
// {"version": 1,
//  "top": "graph",
//  "engines": ["interp", "jit"],
//  "opt": 0,
//  "inputs": [[0], [0], [[[[0]]]]],
//  "expected": {"ret0": [[[[0]]]]}}
