#map = affine_map<(d0, d1) -> (d1)>
#map1 = affine_map<(d0, d1) -> (d0)>
module {
  func.func @kernel(%arg0: memref<1x1xi1>, %arg1: memref<1xi1>, %arg2: memref<1xi1>) {
    linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "reduction"]} ins(%arg1 : memref<1xi1>) outs(%arg2 : memref<1xi1>) {
    ^bb0(%in: i1, %out: i1):
      %0 = linalg.index 0 : index
      %1 = affine.load %arg0[symbol(%0), 0] : memref<1x1xi1>
      linalg.yield %1 : i1
    }
    return
  }
}

// the pass 'convert-linalg-to-loops' left invalid IR: 'affine.load' op operand cannot be used as a symbol
// The pass at fault is convert-linalg-to-loops.

// bittrue reproducer
// {"version": 1,
//  "top": "kernel",
//  "engines": ["interp"],
//  "inputs": [[[0]], [0], [0]],
//  "expected": {"arg0": [[0]],
//    "arg1": [0],
//    "arg2": [0]},
//  "pipeline": "func.func(convert-linalg-to-loops)"}
