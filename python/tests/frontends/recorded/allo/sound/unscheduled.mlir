module {
  func.func @scale(%arg0: memref<4xi5>, %arg1: i8) -> memref<4xi16> attributes {itypes = "us", otypes = "s"} {
    %c0_i32 = arith.constant 0 : i32
    %c0_i32_0 = arith.constant 0 : i32
    %c0_i32_1 = arith.constant 0 : i32
    %c0_i32_2 = arith.constant 0 : i32
    %0 = arith.trunci %c0_i32_2 : i32 to i16
    %alloc = memref.alloc() {name = "B"} : memref<4xi16>
    linalg.fill ins(%0 : i16) outs(%alloc : memref<4xi16>)
    affine.for %arg2 = 0 to 4 {
      %1 = affine.load %arg0[%arg2] {from = "A", unsigned} : memref<4xi5>
      %2 = arith.extui %1 : i5 to i13
      %3 = arith.extsi %arg1 : i8 to i13
      %4 = arith.muli %2, %3 : i13
      %5 = arith.extsi %4 : i13 to i16
      affine.store %5, %alloc[%arg2] {to = "B"} : memref<4xi16>
    } {loop_name = "i", op_name = "S_i_0"}
    return %alloc : memref<4xi16>
  }
}
