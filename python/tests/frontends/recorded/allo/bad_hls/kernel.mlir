module {
  func.func @shrink(%arg0: memref<2xf32>) attributes {itypes = "_", otypes = ""} {
    affine.for %arg1 = 0 to 2 {
      %0 = affine.load %arg0[%arg1] {from = "A"} : memref<2xf32>
      %cst = arith.constant 9.99999993E-9 : f32
      %cst_0 = arith.constant 9.99999993E-9 : f32
      %1 = arith.mulf %0, %cst_0 : f32
      affine.store %1, %arg0[%arg1] {to = "A"} : memref<2xf32>
    } {loop_name = "i", op_name = "S_i_0"}
    return
  }
}
