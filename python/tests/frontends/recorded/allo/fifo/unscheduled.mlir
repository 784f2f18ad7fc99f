module {
  func.func @stages(%arg0: memref<3xi8>) -> memref<3xi8> attributes {itypes = "s", otypes = "s"} {
    %alloc = memref.alloc() {name = "B"} : memref<3xi8>
    affine.for %arg1 = 0 to 3 {
      %0 = affine.load %arg0[%arg1] {from = "A"} : memref<3xi8>
      %1 = arith.extsi %0 : i8 to i32
      %c5_i32 = arith.constant 5 : i32
      %c5_i32_1 = arith.constant 5 : i32
      %2 = arith.xori %1, %c5_i32_1 : i32
      %3 = arith.trunci %2 : i32 to i8
      affine.store %3, %alloc[%arg1] {to = "B"} : memref<3xi8>
    } {loop_name = "i", op_name = "S_i_0"}
    %alloc_0 = memref.alloc() {name = "C"} : memref<3xi8>
    affine.for %arg1 = 0 to 3 {
      %0 = affine.load %alloc[%arg1] {from = "B"} : memref<3xi8>
      %1 = arith.extsi %0 : i8 to i32
      %c60_i32 = arith.constant 60 : i32
      %c60_i32_1 = arith.constant 60 : i32
      %2 = arith.andi %1, %c60_i32_1 : i32
      %3 = arith.trunci %2 : i32 to i8
      affine.store %3, %alloc_0[%arg1] {to = "C"} : memref<3xi8>
    } {loop_name = "j", op_name = "C"}
    return %alloc_0 : memref<3xi8>
  }
}
