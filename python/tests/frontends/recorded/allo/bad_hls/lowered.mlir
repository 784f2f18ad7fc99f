module {
  func.func @shrink(%arg0: memref<2xf32>) attributes {itypes = "_", otypes = ""} {
    %cst = arith.constant 9.99999993E-9 : f32
    %c0 = arith.constant 0 : index
    %c2 = arith.constant 2 : index
    %c1 = arith.constant 1 : index
    scf.for %arg1 = %c0 to %c2 step %c1 {
      %0 = memref.load %arg0[%arg1] : memref<2xf32>
      %1 = arith.mulf %0, %cst : f32
      memref.store %1, %arg0[%arg1] : memref<2xf32>
    }
    return
  }
}
