// Two negations fold to none, though the first saturates.
//
// RUN: exits 1 bittrue check %s | FileCheck %s
// CHECK: the first op whose result differs is tosa.negate
// CHECK: is -32767 by the specification, and -32768 in jit

module {
  func.func @graph(%arg0: tensor<1x2x2x2xi16>) -> tensor<1x2x2x2xi16> {
    %0 = "tosa.const"() <{values = dense<0> : tensor<1xi16>}> : () -> tensor<1xi16>
    %1 = "tosa.const"() <{values = dense<0> : tensor<1xi16>}> : () -> tensor<1xi16>
    %2 = tosa.negate %arg0, %0, %1 : (tensor<1x2x2x2xi16>, tensor<1xi16>, tensor<1xi16>) -> tensor<1x2x2x2xi16>
    %3 = "tosa.const"() <{values = dense<0> : tensor<1xi16>}> : () -> tensor<1xi16>
    %4 = "tosa.const"() <{values = dense<0> : tensor<1xi16>}> : () -> tensor<1xi16>
    %5 = tosa.negate %2, %3, %4 : (tensor<1x2x2x2xi16>, tensor<1xi16>, tensor<1xi16>) -> tensor<1x2x2x2xi16>
    return %5 : tensor<1x2x2x2xi16>
  }
}

// bittrue reproducer
// {"version": 1,
//  "top": "graph",
//  "engines": ["interp", "jit"],
//  "opt": 0,
//  "inputs": [[[[[0, 0], [0, 0]], [[0, 0], [-32768, 0]]]]],
//  "expected": {"ret0": [[[[0, 0], [0, 0]], [[0, 0], [-32767, 0]]]]}}
