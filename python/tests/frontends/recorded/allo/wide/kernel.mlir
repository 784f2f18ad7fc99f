module {
  func.func @twice(%arg0: memref<2xi128>) -> memref<2xi128> attributes {itypes = "s", otypes = "s"} {
    %c0_i32 = arith.constant 0 : i32
    %c0_i32_0 = arith.constant 0 : i32
    %c0_i32_1 = arith.constant 0 : i32
    %c0_i32_2 = arith.constant 0 : i32
    %0 = arith.extsi %c0_i32_2 : i32 to i128
    %alloc = memref.alloc() {name = "B"} : memref<2xi128>
    linalg.fill ins(%0 : i128) outs(%alloc : memref<2xi128>)
    affine.for %arg1 = 0 to 2 {
      %1 = affine.load %arg0[%arg1] {from = "A"} : memref<2xi128>
      %2 = affine.load %arg0[%arg1] {from = "A"} : memref<2xi128>
      %3 = arith.extsi %1 : i128 to i129
      %4 = arith.extsi %2 : i128 to i129
      %5 = arith.addi %3, %4 : i129
      %6 = arith.trunci %5 : i129 to i128
      affine.store %6, %alloc[%arg1] {to = "B"} : memref<2xi128>
    } {loop_name = "i", op_name = "S_i_0"}
    return %alloc : memref<2xi128>
  }
}
