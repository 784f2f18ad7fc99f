// Two splats are multiplied at their own width, and the product is zero-extended.
//
// RUN: exits 1 bittrue check %s | FileCheck %s
// CHECK: the first op whose result differs is tosa.mul
// CHECK: is -6 by the specification, and 250 in jit

func.func @graph() -> tensor<1xi32> {
  %a = "tosa.const"() <{values = dense<-1> : tensor<1xi8>}> : () -> tensor<1xi8>
  %b = "tosa.const"() <{values = dense<6> : tensor<1xi8>}> : () -> tensor<1xi8>
  %shift = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %0 = tosa.mul %a, %b, %shift : (tensor<1xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<1xi32>
  return %0 : tensor<1xi32>
}

// bittrue reproducer
// {"version": 1, "top": "graph", "engines": ["interp", "jit"], "opt": 0,
//  "inputs": [], "expected": {"ret0": [-6]}}
