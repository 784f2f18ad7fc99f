module {
  func.func @accumulate(%arg0: memref<2x2xi8>, %arg1: memref<2x2xi8>) attributes {itypes = "ss", otypes = ""} {
    affine.for %arg2 = 0 to 2 {
      %alloc = memref.alloc() : memref<2xi8>
      %c0_i8 = arith.constant 0 : i8
      affine.for %arg3 = 0 to 2 {
        affine.store %c0_i8, %alloc[%arg3] : memref<2xi8>
      } {buffer, loop_name = "j_init", pipeline_ii = 1 : i32}
      affine.for %arg3 = 0 to 2 {
        %0 = affine.load %arg0[%arg2, %arg3] {from = "A"} : memref<2x2xi8>
        %1 = affine.load %alloc[%arg3] : memref<2xi8>
        %2 = arith.extsi %1 : i8 to i9
        %3 = arith.extsi %0 : i8 to i9
        %4 = arith.addi %2, %3 : i9
        %5 = arith.trunci %4 : i9 to i8
        affine.store %5, %alloc[%arg3] : memref<2xi8>
      } {loop_name = "j"}
      affine.for %arg3 = 0 to 2 {
        %0 = affine.load %alloc[%arg3] : memref<2xi8>
        affine.store %0, %arg1[%arg2, %arg3] : memref<2x2xi8>
      } {buffer, loop_name = "j_back", pipeline_ii = 1 : i32}
    } {loop_name = "i", op_name = "S_i_j_0"}
    return
  }
}
