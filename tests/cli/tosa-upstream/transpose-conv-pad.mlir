// The decomposition pads the weights with a constant of the input's type.
//
// RUN: exits 1 bittrue check %s | FileCheck %s
// CHECK: the pass 'tosa-optional-decompositions' left invalid IR: 'tosa.pad' op

module {
  func.func @graph(%arg0: tensor<1x1x2x1xi8>, %arg1: tensor<1xi48>, %arg2: tensor<2x1x1x1xi16>) -> tensor<2x3x3x1xi48> {
    %0 = "tosa.const"() <{values = dense<0> : tensor<1xi16>}> : () -> tensor<1xi16>
    %1 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
    %2 = tosa.transpose_conv2d %arg2, %arg0, %arg1, %0, %1 {acc_type = i48, out_pad = array<i64: 2, 0, 1, 0>, stride = array<i64: 2, 1>} : (tensor<2x1x1x1xi16>, tensor<1x1x2x1xi8>, tensor<1xi48>, tensor<1xi16>, tensor<1xi8>) -> tensor<2x3x3x1xi48>
    return %2 : tensor<2x3x3x1xi48>
  }
}

// bittrue reproducer
// {"version": 1,
//  "top": "graph",
//  "engines": ["interp", "jit"],
//  "opt": 0,
//  "inputs": [[[[[0], [0]]]], [0], [[[[0]]], [[[0]]]]],
//  "expected": {"ret0": [[[[0], [0], [0]], [[0], [0], [0]], [[0], [0], [0]]], [[[0], [0], [0]], [[0], [0], [0]], [[0], [0], [0]]]]}}
