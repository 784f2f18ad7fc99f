module {
  func.func @take(%arg0: memref<1xi6>) -> i8 attributes {itypes = "s", otypes = "s"} {
    %0 = affine.load %arg0[0] {from = "A"} : memref<1xi6>
    %1 = arith.extsi %0 : i6 to i8
    %alloc = memref.alloc() {name = "first"} : memref<i8>
    affine.store %1, %alloc[] {to = "first"} : memref<i8>
    %c0_i32 = arith.constant 0 : i32
    %c0_i32_0 = arith.constant 0 : i32
    %c0_i32_1 = arith.constant 0 : i32
    %c0_i32_2 = arith.constant 0 : i32
    %2 = arith.trunci %c0_i32_2 : i32 to i6
    affine.store %2, %arg0[0] {to = "A"} : memref<1xi6>
    %3 = affine.load %alloc[] {from = "first"} : memref<i8>
    return %3 : i8
  }
}
