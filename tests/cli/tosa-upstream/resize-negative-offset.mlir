// A bilinear resize truncates a negative coordinate, and should floor it.
//
// RUN: exits 1 bittrue check %s | FileCheck %s
// CHECK: the first op whose result differs is tosa.resize
// CHECK: is 0 by the specification, and -6 in jit
// CHECK: pass: tosa-to-linalg

module {
  func.func @graph(%arg0: tensor<2x2x2x2xi8>) -> tensor<2x4x2x2xi32> {
    %0 = tosa.const_shape  {values = dense<[6, 4, 3, 3]> : tensor<4xindex>} : () -> !tosa.shape<4>
    %1 = tosa.const_shape  {values = dense<[-6, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
    %2 = tosa.const_shape  {values = dense<0> : tensor<2xindex>} : () -> !tosa.shape<2>
    %3 = tosa.resize %arg0, %0, %1, %2 {mode = BILINEAR} : (tensor<2x2x2x2xi8>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<2x4x2x2xi32>
    return %3 : tensor<2x4x2x2xi32>
  }
}

// bittrue reproducer
// {"version": 1,
//  "top": "graph",
//  "engines": ["interp", "jit"],
//  "opt": 0,
//  "inputs": [[[[[0, 0], [0, 0]], [[0, 0], [0, 0]]], [[[0, 0], [0, 0]], [[0, 0], [0, 1]]]]],
//  "expected": {"ret0": [[[[0, 0], [0, 0]], [[0, 0], [0, 0]], [[0, 0], [0, 0]], [[0, 0], [0, 0]]], [[[0, 0], [0, 0]], [[0, 0], [0, 0]], [[0, 0], [0, 6]], [[0, 0], [0, 18]]]]}}
