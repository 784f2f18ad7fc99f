func.func @kernel(%a: memref<4xi8>, %b: memref<4xi8>) {
  affine.for %i = 0 to 4 {
    %x = affine.load %a[%i mod 2] : memref<4xi8>
    affine.store %x, %b[%i] : memref<4xi8>
  }
  return
}

// bittrue reproducer
// {"version": 1, "top": "kernel", "engines": ["interp"], "inputs": [[1, 2, 3, 4], [0, 0, 0, 0]], "expected": {"arg1": [1, 2, 1, 2]}, "pipeline": "func.func(affine-super-vectorize{virtual-vector-size=4})"}
