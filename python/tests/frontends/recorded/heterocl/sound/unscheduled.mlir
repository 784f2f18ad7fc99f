module {
  func.func @top(%arg0: memref<5xi7>) -> memref<4xi12> attributes {itypes = "s", otypes = "s"} {
    %alloc = memref.alloc() {name = "B"} : memref<4xi12>
    affine.for %arg1 = 0 to 4 {
      %2 = affine.load %arg0[%arg1] {from = "A"} : memref<5xi7>
      %3 = affine.load %arg0[%arg1 + 1] {from = "A"} : memref<5xi7>
      %4 = arith.extsi %2 : i7 to i8
      %5 = arith.extsi %3 : i7 to i8
      %6 = arith.subi %4, %5 : i8
      %7 = arith.extsi %6 : i8 to i12
      affine.store %7, %alloc[%arg1] {to = "B"} : memref<4xi12>
    } {loop_name = "x", op_name = "B"}
    %0 = allo.create_op_handle "B"
    %1 = allo.create_loop_handle %0, "x"
    %outer, %inner = allo.split(%1, 2)
    return %alloc : memref<4xi12>
  }
}
