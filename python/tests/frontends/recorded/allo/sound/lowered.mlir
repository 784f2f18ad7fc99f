module {
  func.func @scale(%arg0: memref<4xi5>, %arg1: i8) -> memref<4xi16> attributes {itypes = "us", otypes = "s"} {
    %c0_i16 = arith.constant 0 : i16
    %alloc = memref.alloc() {name = "B"} : memref<4xi16>
    %c0 = arith.constant 0 : index
    %c4 = arith.constant 4 : index
    %c1 = arith.constant 1 : index
    scf.for %arg2 = %c0 to %c4 step %c1 {
      memref.store %c0_i16, %alloc[%arg2] : memref<4xi16>
    }
    %c0_0 = arith.constant 0 : index
    %c2 = arith.constant 2 : index
    %c1_1 = arith.constant 1 : index
    scf.for %arg2 = %c0_0 to %c2 step %c1_1 {
      %c0_2 = arith.constant 0 : index
      %c2_3 = arith.constant 2 : index
      %c1_4 = arith.constant 1 : index
      scf.for %arg3 = %c0_2 to %c2_3 step %c1_4 {
        %c2_5 = arith.constant 2 : index
        %0 = arith.muli %arg2, %c2_5 : index
        %1 = arith.addi %arg3, %0 : index
        %2 = memref.load %arg0[%1] : memref<4xi5>
        %3 = arith.extui %2 : i5 to i13
        %4 = arith.extsi %arg1 : i8 to i13
        %5 = arith.muli %3, %4 : i13
        %6 = arith.extsi %5 : i13 to i16
        %c2_6 = arith.constant 2 : index
        %7 = arith.muli %arg2, %c2_6 : index
        %8 = arith.addi %arg3, %7 : index
        memref.store %6, %alloc[%8] : memref<4xi16>
      }
    }
    return %alloc : memref<4xi16>
  }
}
