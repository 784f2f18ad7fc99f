module {
  func.func @top(%arg0: memref<2xi64>, %arg1: memref<2xi64>) attributes {itypes = "s", llvm.emit_c_interface, otypes = "s", top} {
    %alloc = memref.alloc() : memref<2xi63>
    %c0 = arith.constant 0 : index
    %c2 = arith.constant 2 : index
    %c1 = arith.constant 1 : index
    scf.for %arg2 = %c0 to %c2 step %c1 {
      %0 = memref.load %arg0[%arg2] : memref<2xi64>
      %1 = arith.trunci %0 : i64 to i63
      memref.store %1, %alloc[%arg2] : memref<2xi63>
    }
    %alloc_0 = memref.alloc() {name = "B"} : memref<2xi63>
    %c0_1 = arith.constant 0 : index
    %c2_2 = arith.constant 2 : index
    %c1_3 = arith.constant 1 : index
    scf.for %arg2 = %c0_1 to %c2_2 step %c1_3 {
      %0 = memref.load %alloc[%arg2] : memref<2xi63>
      memref.store %0, %alloc_0[%arg2] : memref<2xi63>
    }
    %alloc_4 = memref.alloc() : memref<2xi64>
    %c0_5 = arith.constant 0 : index
    %c2_6 = arith.constant 2 : index
    %c1_7 = arith.constant 1 : index
    scf.for %arg2 = %c0_5 to %c2_6 step %c1_7 {
      %0 = memref.load %alloc_0[%arg2] : memref<2xi63>
      %1 = arith.extsi %0 : i63 to i64
      memref.store %1, %alloc_4[%arg2] : memref<2xi64>
    }
    %c0_8 = arith.constant 0 : index
    %c2_9 = arith.constant 2 : index
    %c1_10 = arith.constant 1 : index
    scf.for %arg2 = %c0_8 to %c2_9 step %c1_10 {
      %0 = memref.load %alloc[%arg2] : memref<2xi63>
      %1 = arith.extsi %0 : i63 to i64
      memref.store %1, %arg0[%arg2] : memref<2xi64>
    }
    memref.copy %alloc_4, %arg1 : memref<2xi64> to memref<2xi64>
    return
  }
}
