// The bounds of a clamp on an unsigned type are sign-extended.
//
// RUN: exits 1 bittrue check %s | FileCheck %s
// CHECK: the first op whose result differs is tosa.clamp
// CHECK: is 150 by the specification, and 0 in jit
// CHECK: pass: tosa-to-linalg

func.func @graph(%arg0: tensor<1xui8>) -> tensor<1xui8> {
  %0 = tosa.clamp %arg0 {min_val = 100 : ui8, max_val = 200 : ui8} : (tensor<1xui8>) -> tensor<1xui8>
  return %0 : tensor<1xui8>
}

// bittrue reproducer
// {"version": 1, "top": "graph", "engines": ["interp", "jit"], "opt": 0,
//  "inputs": [[150]], "expected": {"ret0": [150]}}
