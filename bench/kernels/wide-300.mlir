// Products, sums, shifts and comparisons of Int(300), over all pairs of two
// vectors. Each op's result reaches the output.
func.func @kernel(%A: memref<256xi300>, %B: memref<256xi300>, %C: memref<256xi300>)
    attributes {itypes = "sss", otypes = ""} {
  %shift = arith.constant 71 : i300
  affine.for %i = 0 to 256 {
    affine.for %j = 0 to 256 {
      %a = affine.load %A[%i] : memref<256xi300>
      %b = affine.load %B[%j] : memref<256xi300>
      %c = affine.load %C[%i] : memref<256xi300>
      %product = arith.muli %a, %b : i300
      %sum = arith.addi %c, %product : i300
      %high = arith.shrsi %sum, %shift : i300
      %mixed = arith.xori %sum, %high : i300
      %less = arith.subi %mixed, %b : i300
      %is_below = arith.cmpi slt, %mixed, %a : i300
      %next = arith.select %is_below, %mixed, %less : i300
      affine.store %next, %C[%i] : memref<256xi300>
    }
  }
  return
}
