// A sound kernel, as Allo prints one: a 4-tap filter of UInt(8) samples with
// Int(5) weights, which rounds off three bits and saturates to UInt(8).
module {
  func.func @filter(%arg0: memref<19xi8>, %arg1: memref<4xi5>) -> memref<16xi8> attributes {itypes = "us", otypes = "u"} {
    %c0 = arith.constant 0 : i16
    %c3 = arith.constant 3 : i16
    %c4 = arith.constant 4 : i16
    %c255 = arith.constant 255 : i16
    %out = memref.alloc() {name = "out", unsigned} : memref<16xi8>
    affine.for %i = 0 to 16 {
      %acc = memref.alloc() {name = "acc"} : memref<i16>
      affine.store %c4, %acc[] {to = "acc"} : memref<i16>
      affine.for %k = 0 to 4 {
        %0 = affine.load %arg0[%i + %k] {from = "samples", unsigned} : memref<19xi8>
        %1 = affine.load %arg1[%k] {from = "weights"} : memref<4xi5>
        %2 = arith.extui %0 : i8 to i16
        %3 = arith.extsi %1 : i5 to i16
        %4 = arith.muli %2, %3 : i16
        %5 = affine.load %acc[] {from = "acc"} : memref<i16>
        %6 = arith.addi %5, %4 : i16
        affine.store %6, %acc[] {to = "acc"} : memref<i16>
      } {loop_name = "k"}
      %7 = affine.load %acc[] {from = "acc"} : memref<i16>
      %8 = arith.shrsi %7, %c3 : i16
      %9 = arith.maxsi %8, %c0 : i16
      %10 = arith.minsi %9, %c255 : i16
      %11 = arith.trunci %10 {unsigned} : i16 to i8
      affine.store %11, %out[%i] {to = "out"} : memref<16xi8>
    } {loop_name = "i"}
    return %out : memref<16xi8>
  }
}
