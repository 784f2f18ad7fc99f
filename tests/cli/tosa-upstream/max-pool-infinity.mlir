// The pool starts from the lowest finite number, and should from -inf.
//
// RUN: exits 1 bittrue check %s | FileCheck %s
// CHECK: the first op whose result differs is tosa.max_pool2d

module {
  func.func @graph(%arg0: tensor<2x3x3x1xbf16>) -> tensor<2x2x4x1xbf16> {
    %0 = tosa.max_pool2d %arg0 {kernel = array<i64: 3, 2>, nan_mode = IGNORE, pad = array<i64: 2, 1, 1, 1>, stride = array<i64: 3, 1>} : (tensor<2x3x3x1xbf16>) -> tensor<2x2x4x1xbf16>
    return %0 : tensor<2x2x4x1xbf16>
  }
}

// bittrue reproducer
// {"version": 1,
//  "top": "graph",
//  "engines": ["interp", "jit"],
//  "opt": 0,
//  "inputs": [[[[[0], [0], ["-inf"]], [[0], [0], [0]], [[0], [0], [0]]], [[[0], [0], [0]], [[0], [0], [0]], [[0], [0], [0]]]]],
//  "expected": {"ret0": [[[[0], [0], [0], ["-inf"]], [[0], [0], [0], [0]]], [[[0], [0], [0], [0]], [[0], [0], [0], [0]]]]}}
