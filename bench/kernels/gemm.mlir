// 128 x 128 x 128 products of Int(7) into Int(21), with the casts that Allo
// puts around each op.
func.func @kernel(%A: memref<128x128xi7>, %B: memref<128x128xi7>, %C: memref<128x128xi21>)
    attributes {itypes = "sss", otypes = ""} {
  %zero = arith.constant 0 : i21
  linalg.fill ins(%zero : i21) outs(%C : memref<128x128xi21>)
  affine.for %i = 0 to 128 {
    affine.for %j = 0 to 128 {
      affine.for %k = 0 to 128 {
        %a = affine.load %A[%i, %k] : memref<128x128xi7>
        %b = affine.load %B[%k, %j] : memref<128x128xi7>
        %a14 = arith.extsi %a : i7 to i14
        %b14 = arith.extsi %b : i7 to i14
        %product = arith.muli %a14, %b14 : i14
        %c = affine.load %C[%i, %j] : memref<128x128xi21>
        %c22 = arith.extsi %c : i21 to i22
        %product22 = arith.extsi %product : i14 to i22
        %sum = arith.addi %c22, %product22 : i22
        %cut = arith.trunci %sum : i22 to i21
        affine.store %cut, %C[%i, %j] : memref<128x128xi21>
      }
    }
  }
  return
}
