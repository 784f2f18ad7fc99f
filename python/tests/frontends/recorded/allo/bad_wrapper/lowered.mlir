module {
  func.func @take(%arg0: memref<1xi6>) -> i8 attributes {itypes = "s", otypes = "s"} {
    %c0_i6 = arith.constant 0 : i6
    %c0 = arith.constant 0 : index
    %0 = memref.load %arg0[%c0] : memref<1xi6>
    %1 = arith.extsi %0 : i6 to i8
    %alloc = memref.alloc() {name = "first"} : memref<i8>
    memref.store %1, %alloc[] : memref<i8>
    %c0_0 = arith.constant 0 : index
    memref.store %c0_i6, %arg0[%c0_0] : memref<1xi6>
    %2 = memref.load %alloc[] : memref<i8>
    return %2 : i8
  }
}
