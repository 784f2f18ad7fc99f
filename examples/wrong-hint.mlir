// B = A + 1 with B downsized to UInt(2), in HeteroCL's spelling of 2022. The
// buffer is marked unsigned, but the hint was taken before the downsizing.
func @top(%A: memref<4xi8>) -> memref<4xi2>
    attributes {extra_itypes = "s", extra_otypes = "s"} {
  %B = memref.alloc() {name = "B", unsigned} : memref<4xi2>
  %one = arith.constant 1 : i8
  affine.for %i = 0 to 4 {
    %a = affine.load %A[%i] {from = "A"} : memref<4xi8>
    %sum = arith.addi %a, %one : i8
    %b = arith.trunci %sum : i8 to i2
    affine.store %b, %B[%i] {to = "B"} : memref<4xi2>
  }
  return %B : memref<4xi2>
}
