module {
  memref.global "private" @__stateful_total_so_far_1 : memref<i16> = dense<0> {static}
  func.func @total(%arg0: i8) -> i16 attributes {itypes = "s", otypes = "s"} {
    %0 = memref.get_global @__stateful_total_so_far_1 : memref<i16>
    %1 = memref.load %0[] : memref<i16>
    %2 = arith.extsi %1 : i16 to i17
    %3 = arith.extsi %arg0 : i8 to i17
    %4 = arith.addi %2, %3 : i17
    %5 = arith.trunci %4 : i17 to i16
    memref.store %5, %0[] : memref<i16>
    %6 = memref.load %0[] : memref<i16>
    return %6 : i16
  }
}
