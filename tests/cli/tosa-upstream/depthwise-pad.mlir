// The decomposition of a 1x1 kernel widens the input, then pads it with a constant of the old type.
//
// RUN: exits 1 bittrue check %s | FileCheck %s
// CHECK: the pass 'tosa-optional-decompositions' left invalid IR: 'tosa.pad' op

module {
  func.func @graph(%arg0: tensor<1x5x1x1xi8>, %arg1: tensor<1x1x1x1xi4>, %arg2: tensor<1xi32>) -> tensor<1x6x1x1xi32> {
    %0 = "tosa.const"() <{values = dense<-2> : tensor<1xi8>}> : () -> tensor<1xi8>
    %1 = "tosa.const"() <{values = dense<0> : tensor<1xi4>}> : () -> tensor<1xi4>
    %2 = tosa.depthwise_conv2d %arg0, %arg1, %arg2, %0, %1 {acc_type = i32, dilation = array<i64: 1, 1>, pad = array<i64: 1, 0, 0, 0>, stride = array<i64: 1, 1>} : (tensor<1x5x1x1xi8>, tensor<1x1x1x1xi4>, tensor<1xi32>, tensor<1xi8>, tensor<1xi4>) -> tensor<1x6x1x1xi32>
    return %2 : tensor<1x6x1x1xi32>
  }
}

// bittrue reproducer
// {"version": 1,
//  "top": "graph",
//  "engines": ["interp", "jit"],
//  "opt": 0,
//  "inputs": [[[[[0]], [[0]], [[0]], [[0]], [[0]]]], [[[[0]]]], [0]],
//  "expected": {"ret0": [[[[0]], [[0]], [[0]], [[0]], [[0]], [[0]]]]}}
