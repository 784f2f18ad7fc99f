// A bilinear resize of one pixel multiplies its i48 by an i32.
//
// RUN: exits 1 bittrue check %s | FileCheck %s
// CHECK: the pass 'tosa-to-linalg' left invalid IR: 'arith.muli' op

func.func @graph(%arg0: tensor<1x1x1x1xi16>) -> tensor<1x1x1x1xi48> {
  %scale = tosa.const_shape {values = dense<[1, 2, 4, 3]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %zeros = tosa.const_shape {values = dense<0> : tensor<2xindex>} : () -> !tosa.shape<2>
  %0 = tosa.resize %arg0, %scale, %zeros, %zeros {mode = BILINEAR} : (tensor<1x1x1x1xi16>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x1x1x1xi48>
  return %0 : tensor<1x1x1x1xi48>
}

// bittrue reproducer
// {"version": 1, "top": "graph", "engines": ["interp", "jit"], "opt": 0,
//  "inputs": [[[[[111]]]]], "expected": {"ret0": [[[[444]]]]}}
