// Products, sums, shifts and comparisons of Int(128), over all pairs of two
// vectors. Each op's result reaches the output.
func.func @kernel(%A: memref<256xi128>, %B: memref<256xi128>, %C: memref<256xi128>)
    attributes {itypes = "sss", otypes = ""} {
  %shift = arith.constant 71 : i128
  affine.for %i = 0 to 256 {
    affine.for %j = 0 to 256 {
      %a = affine.load %A[%i] : memref<256xi128>
      %b = affine.load %B[%j] : memref<256xi128>
      %c = affine.load %C[%i] : memref<256xi128>
      %product = arith.muli %a, %b : i128
      %sum = arith.addi %c, %product : i128
      %high = arith.shrsi %sum, %shift : i128
      %mixed = arith.xori %sum, %high : i128
      %less = arith.subi %mixed, %b : i128
      %is_below = arith.cmpi slt, %mixed, %a : i128
      %next = arith.select %is_below, %mixed, %less : i128
      affine.store %next, %C[%i] : memref<256xi128>
    }
  }
  return
}
