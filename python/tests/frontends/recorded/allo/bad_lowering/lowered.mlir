module {
  func.func @halve(%arg0: memref<2xi8>) -> memref<2xi8> attributes {itypes = "u", otypes = "u"} {
    %c1_i8 = arith.constant 1 : i8
    %c0_i8 = arith.constant 0 : i8
    %alloc = memref.alloc() {name = "B"} : memref<2xi8>
    %c0 = arith.constant 0 : index
    %c2 = arith.constant 2 : index
    %c1 = arith.constant 1 : index
    scf.for %arg1 = %c0 to %c2 step %c1 {
      memref.store %c0_i8, %alloc[%arg1] : memref<2xi8>
    }
    %c0_0 = arith.constant 0 : index
    %c2_1 = arith.constant 2 : index
    %c1_2 = arith.constant 1 : index
    scf.for %arg1 = %c0_0 to %c2_1 step %c1_2 {
      %0 = memref.load %arg0[%arg1] : memref<2xi8>
      %1 = arith.shrsi %0, %c1_i8 : i8
      memref.store %1, %alloc[%arg1] : memref<2xi8>
    }
    return %alloc : memref<2xi8>
  }
}
