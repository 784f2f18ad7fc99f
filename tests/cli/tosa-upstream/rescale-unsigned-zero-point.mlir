// A zero point that is no constant is sign-extended on an unsigned side.
//
// RUN: exits 1 bittrue check %s | FileCheck %s
// CHECK: the first op whose result differs is tosa.rescale
// CHECK: is -128 by the specification, and -2 in jit
// CHECK: pass: tosa-to-linalg

module {
  func.func @graph(%arg0: tensor<1xi8>, %arg1: tensor<1x1x1x1xi8>) -> tensor<1x1x1x1xi8> {
    %0 = "tosa.const"() <{values = dense<1087212948> : tensor<1xi32>}> : () -> tensor<1xi32>
    %1 = "tosa.const"() <{values = dense<31> : tensor<1xi8>}> : () -> tensor<1xi8>
    %2 = "tosa.const"() <{values = dense<-3> : tensor<1xi8>}> : () -> tensor<1xi8>
    %3 = tosa.rescale %arg1, %0, %1, %arg0, %2 {input_unsigned = true, output_unsigned = false, per_channel = false, rounding_mode = SINGLE_ROUND, scale32 = true} : (tensor<1x1x1x1xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x1x1x1xi8>
    return %3 : tensor<1x1x1x1xi8>
  }
}

// bittrue reproducer
// {"version": 1,
//  "top": "graph",
//  "engines": ["interp", "jit"],
//  "opt": 0,
//  "inputs": [[-1], [[[[0]]]]],
//  "expected": {"ret0": [[[[-128]]]]}}
