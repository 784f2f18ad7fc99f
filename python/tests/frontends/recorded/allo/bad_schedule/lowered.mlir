module {
  func.func @accumulate(%arg0: memref<2x2xi8>, %arg1: memref<2x2xi8>) attributes {itypes = "ss", otypes = ""} {
    %c0_i8 = arith.constant 0 : i8
    %c0 = arith.constant 0 : index
    %c2 = arith.constant 2 : index
    %c1 = arith.constant 1 : index
    scf.for %arg2 = %c0 to %c2 step %c1 {
      %alloc = memref.alloc() : memref<2xi8>
      %c0_0 = arith.constant 0 : index
      %c2_1 = arith.constant 2 : index
      %c1_2 = arith.constant 1 : index
      scf.for %arg3 = %c0_0 to %c2_1 step %c1_2 {
        memref.store %c0_i8, %alloc[%arg3] : memref<2xi8>
      }
      %c0_3 = arith.constant 0 : index
      %c2_4 = arith.constant 2 : index
      %c1_5 = arith.constant 1 : index
      scf.for %arg3 = %c0_3 to %c2_4 step %c1_5 {
        %0 = memref.load %arg0[%arg2, %arg3] : memref<2x2xi8>
        %1 = memref.load %alloc[%arg3] : memref<2xi8>
        %2 = arith.extsi %1 : i8 to i9
        %3 = arith.extsi %0 : i8 to i9
        %4 = arith.addi %2, %3 : i9
        %5 = arith.trunci %4 : i9 to i8
        memref.store %5, %alloc[%arg3] : memref<2xi8>
      }
      %c0_6 = arith.constant 0 : index
      %c2_7 = arith.constant 2 : index
      %c1_8 = arith.constant 1 : index
      scf.for %arg3 = %c0_6 to %c2_7 step %c1_8 {
        %0 = memref.load %alloc[%arg3] : memref<2xi8>
        memref.store %0, %arg1[%arg2, %arg3] : memref<2x2xi8>
      }
    }
    return
  }
}
