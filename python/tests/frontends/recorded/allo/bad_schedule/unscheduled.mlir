module {
  func.func @accumulate(%arg0: memref<2x2xi8>, %arg1: memref<2x2xi8>) attributes {itypes = "ss", otypes = ""} {
    affine.for %arg2 = 0 to 2 {
      affine.for %arg3 = 0 to 2 {
        %0 = affine.load %arg0[%arg2, %arg3] {from = "A"} : memref<2x2xi8>
        %1 = affine.load %arg1[%arg2, %arg3] {from = "B"} : memref<2x2xi8>
        %2 = arith.extsi %1 : i8 to i9
        %3 = arith.extsi %0 : i8 to i9
        %4 = arith.addi %2, %3 : i9
        %5 = arith.trunci %4 : i9 to i8
        affine.store %5, %arg1[%arg2, %arg3] {to = "B"} : memref<2x2xi8>
      } {loop_name = "j"}
    } {loop_name = "i", op_name = "S_i_j_0"}
    return
  }
}
