func.func @kernel(%m: memref<2x1xi8>, %v: vector<2xi8>) {
  %zero = arith.constant 0 : index
  %column = memref.subview %m[0, 0] [2, 1] [1, 1] : memref<2x1xi8> to memref<2xi8, strided<[1]>>
  vector.store %v, %column[%zero] : memref<2xi8, strided<[1]>>, vector<2xi8>
  return
}

// bittrue reproducer
// {"version": 1, "top": "kernel", "engines": ["interp"], "inputs": [[[0], [0]], [1, 2]], "expected": {"arg0": [[1], [2]]}, "pipeline": "fold-memref-alias-ops"}
