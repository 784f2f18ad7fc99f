#map = affine_map<(d0, d1, d2) -> (d0, d1)>
#map1 = affine_map<(d0, d1, d2) -> (d2, d1)>
#map2 = affine_map<(d0, d1, d2) -> (d0, d2)>
module {
  func.func @kernel(%arg0: tensor<1x2xi8>, %arg1: tensor<2x2xi8>) -> tensor<1x2xi8> {
    %0 = linalg.generic {indexing_maps = [#map, #map1, #map2], iterator_types = ["parallel", "reduction", "parallel"]} ins(%arg0, %arg1 : tensor<1x2xi8>, tensor<2x2xi8>) outs(%arg0 : tensor<1x2xi8>) {
    ^bb0(%in: i8, %in_0: i8, %out: i8):
      %1 = arith.muli %in, %in_0 : i8
      %2 = arith.addi %out, %1 : i8
      linalg.yield %2 : i8
    } -> tensor<1x2xi8>
    return %0 : tensor<1x2xi8>
  }
}

// the program after the pipeline changes ret0
// The pass at fault is linalg-specialize-generic-ops.

// bittrue reproducer
// {"version": 1,
//  "top": "kernel",
//  "engines": ["interp"],
//  "inputs": [[[0, 1]], [[0, 0], [1, 0]]],
//  "expected": {"ret0": [[0, 1]]},
//  "pipeline": "func.func(linalg-specialize-generic-ops)"}
