module {
  func.func @twice(%arg0: memref<2xi128>) -> memref<2xi128> attributes {itypes = "s", otypes = "s"} {
    %c0_i128 = arith.constant 0 : i128
    %alloc = memref.alloc() {name = "B"} : memref<2xi128>
    %c0 = arith.constant 0 : index
    %c2 = arith.constant 2 : index
    %c1 = arith.constant 1 : index
    scf.for %arg1 = %c0 to %c2 step %c1 {
      memref.store %c0_i128, %alloc[%arg1] : memref<2xi128>
    }
    %c0_0 = arith.constant 0 : index
    %c2_1 = arith.constant 2 : index
    %c1_2 = arith.constant 1 : index
    scf.for %arg1 = %c0_0 to %c2_1 step %c1_2 {
      %0 = memref.load %arg0[%arg1] : memref<2xi128>
      %1 = arith.extsi %0 : i128 to i129
      %2 = arith.addi %1, %1 : i129
      %3 = arith.trunci %2 : i129 to i128
      memref.store %3, %alloc[%arg1] : memref<2xi128>
    }
    return %alloc : memref<2xi128>
  }
}
