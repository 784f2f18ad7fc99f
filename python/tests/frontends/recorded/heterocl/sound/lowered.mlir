module {
  func.func @top(%arg0: memref<5xi64>, %arg1: memref<4xi64>) attributes {itypes = "s", llvm.emit_c_interface, otypes = "s", top} {
    %alloc = memref.alloc() : memref<5xi7>
    %c0 = arith.constant 0 : index
    %c5 = arith.constant 5 : index
    %c1 = arith.constant 1 : index
    scf.for %arg2 = %c0 to %c5 step %c1 {
      %0 = memref.load %arg0[%arg2] : memref<5xi64>
      %1 = arith.trunci %0 : i64 to i7
      memref.store %1, %alloc[%arg2] : memref<5xi7>
    }
    %alloc_0 = memref.alloc() {name = "B"} : memref<4xi12>
    %c0_1 = arith.constant 0 : index
    %c2 = arith.constant 2 : index
    %c1_2 = arith.constant 1 : index
    scf.for %arg2 = %c0_1 to %c2 step %c1_2 {
      %c0_9 = arith.constant 0 : index
      %c2_10 = arith.constant 2 : index
      %c1_11 = arith.constant 1 : index
      scf.for %arg3 = %c0_9 to %c2_10 step %c1_11 {
        %c2_12 = arith.constant 2 : index
        %0 = arith.muli %arg2, %c2_12 : index
        %1 = arith.addi %arg3, %0 : index
        %2 = memref.load %alloc[%1] : memref<5xi7>
        %c1_13 = arith.constant 1 : index
        %3 = arith.addi %1, %c1_13 : index
        %4 = memref.load %alloc[%3] : memref<5xi7>
        %5 = arith.extsi %2 : i7 to i8
        %6 = arith.extsi %4 : i7 to i8
        %7 = arith.subi %5, %6 : i8
        %8 = arith.extsi %7 : i8 to i12
        memref.store %8, %alloc_0[%1] : memref<4xi12>
      }
    }
    %alloc_3 = memref.alloc() : memref<4xi64>
    %c0_4 = arith.constant 0 : index
    %c4 = arith.constant 4 : index
    %c1_5 = arith.constant 1 : index
    scf.for %arg2 = %c0_4 to %c4 step %c1_5 {
      %0 = memref.load %alloc_0[%arg2] : memref<4xi12>
      %1 = arith.extsi %0 : i12 to i64
      memref.store %1, %alloc_3[%arg2] : memref<4xi64>
    }
    %c0_6 = arith.constant 0 : index
    %c5_7 = arith.constant 5 : index
    %c1_8 = arith.constant 1 : index
    scf.for %arg2 = %c0_6 to %c5_7 step %c1_8 {
      %0 = memref.load %alloc[%arg2] : memref<5xi7>
      %1 = arith.extsi %0 : i7 to i64
      memref.store %1, %arg0[%arg2] : memref<5xi64>
    }
    memref.copy %alloc_3, %arg1 : memref<4xi64> to memref<4xi64>
    return
  }
}
