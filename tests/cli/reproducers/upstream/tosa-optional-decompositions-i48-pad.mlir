module {
  func.func @graph(%arg0: tensor<2x2x3x1xi16>, %arg1: tensor<1x1x1x3xi8>) -> tensor<2x4x4x3xi48> {
    %0 = "tosa.const"() <{values = dense<-1> : tensor<1xi48>}> : () -> tensor<1xi48>
    %1 = "tosa.const"() <{values = dense<0> : tensor<1xi16>}> : () -> tensor<1xi16>
    %2 = "tosa.const"() <{values = dense<127> : tensor<1xi8>}> : () -> tensor<1xi8>
    %3 = tosa.depthwise_conv2d %arg0, %arg1, %0, %1, %2 {acc_type = i48, dilation = array<i64: 2, 2>, pad = array<i64: 1, 1, 0, 1>, stride = array<i64: 1, 1>} : (tensor<2x2x3x1xi16>, tensor<1x1x1x3xi8>, tensor<1xi48>, tensor<1xi16>, tensor<1xi8>) -> tensor<2x4x4x3xi48>
    return %3 : tensor<2x4x4x3xi48>
  }
}

// the pass 'tosa-optional-decompositions' left invalid IR: 'tosa.pad' op expect input and output to have same element type, got 'i48' and 'i16'
// The pass at fault is tosa-optional-decompositions.

// bittrue reproducer
// {"version": 1,
//  "top": "graph",
//  "engines": ["interp"],
//  "pipeline": "func.func(tosa-optional-decompositions)",
//  "inputs": [[[[[0], [0], [0]], [[0], [0], [0]]], [[[0], [0], [0]], [[0], [0], [0]]]], [[[[0, 0, 0]]]]],
//  "expected": {"ret0": [[[[-1, -1, -1], [-1, -1, -1], [-1, -1, -1], [-1, -1, -1]], [[-1, -1, -1], [-1, -1, -1], [-1, -1, -1], [-1, -1, -1]], [[-1, -1, -1], [-1, -1, -1], [-1, -1, -1], [-1, -1, -1]], [[-1, -1, -1], [-1, -1, -1], [-1, -1, -1], [-1, -1, -1]]], [[[-1, -1, -1], [-1, -1, -1], [-1, -1, -1], [-1, -1, -1]], [[-1, -1, -1], [-1, -1, -1], [-1, -1, -1], [-1, -1, -1]], [[-1, -1, -1], [-1, -1, -1], [-1, -1, -1], [-1, -1, -1]], [[-1, -1, -1], [-1, -1, -1], [-1, -1, -1], [-1, -1, -1]]]]}}
