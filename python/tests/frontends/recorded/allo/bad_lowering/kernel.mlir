module {
  func.func @halve(%arg0: memref<2x!allo.UFixed<8, 2>>) -> memref<2x!allo.UFixed<8, 2>> attributes {itypes = "u", otypes = "u"} {
    %c0_i32 = arith.constant 0 : i32
    %c0_i32_0 = arith.constant 0 : i32
    %c0_i32_1 = arith.constant 0 : i32
    %c0_i32_2 = arith.constant 0 : i32
    %0 = allo.int_to_fixed(%c0_i32_2) : i32 -> !allo.UFixed<8, 2>
    %alloc = memref.alloc() {name = "B"} : memref<2x!allo.UFixed<8, 2>>
    linalg.fill ins(%0 : !allo.UFixed<8, 2>) outs(%alloc : memref<2x!allo.UFixed<8, 2>>)
    affine.for %arg1 = 0 to 2 {
      %1 = affine.load %arg0[%arg1] {from = "A"} : memref<2x!allo.UFixed<8, 2>>
      %c1_i32 = arith.constant 1 : i32
      %c1_i32_3 = arith.constant 1 : i32
      %2 = allo.shr_fixed(%1, %c1_i32_3) :(!allo.UFixed<8, 2>, i32) -> !allo.UFixed<8, 2>
      affine.store %2, %alloc[%arg1] {to = "B"} : memref<2x!allo.UFixed<8, 2>>
    } {loop_name = "i", op_name = "S_i_0"}
    return %alloc : memref<2x!allo.UFixed<8, 2>>
  }
}
