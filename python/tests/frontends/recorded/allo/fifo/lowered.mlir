module {
  func.func @stages(%arg0: memref<3xi8>) -> memref<3xi8> attributes {dataflow, itypes = "s", otypes = "s"} {
    %c60_i32 = arith.constant 60 : i32
    %c5_i32 = arith.constant 5 : i32
    %alloc = memref.alloc() {name = "B"} : memref<3xi8>
    %c0 = arith.constant 0 : index
    %c3 = arith.constant 3 : index
    %c1 = arith.constant 1 : index
    scf.for %arg1 = %c0 to %c3 step %c1 {
      %0 = memref.load %arg0[%arg1] : memref<3xi8>
      %1 = arith.extsi %0 : i8 to i32
      %2 = arith.xori %1, %c5_i32 : i32
      %3 = arith.trunci %2 : i32 to i8
      memref.store %3, %alloc[%arg1] : memref<3xi8>
    }
    %alloc_0 = memref.alloc() {name = "C"} : memref<3xi8>
    %c0_1 = arith.constant 0 : index
    %c3_2 = arith.constant 3 : index
    %c1_3 = arith.constant 1 : index
    scf.for %arg1 = %c0_1 to %c3_2 step %c1_3 {
      %0 = memref.load %alloc[%arg1] : memref<3xi8>
      %1 = arith.extsi %0 : i8 to i32
      %2 = arith.andi %1, %c60_i32 : i32
      %3 = arith.trunci %2 : i32 to i8
      memref.store %3, %alloc_0[%arg1] : memref<3xi8>
    }
    return %alloc_0 : memref<3xi8>
  }
}
