// A 5 x 5 window of Int(8) weights over 64 x 64 pixels of UInt(8), into
// Int(21), with the casts that Allo puts around each op.
func.func @conv(%X: memref<64x64xi8>, %K: memref<5x5xi8>, %O: memref<60x60xi21>)
    attributes {itypes = "uss", otypes = ""} {
  %zero = arith.constant 0 : i21
  linalg.fill ins(%zero : i21) outs(%O : memref<60x60xi21>)
  affine.for %y = 0 to 60 {
    affine.for %x = 0 to 60 {
      affine.for %r = 0 to 5 {
        affine.for %c = 0 to 5 {
          %pixel = affine.load %X[%y + %r, %x + %c] {unsigned} : memref<64x64xi8>
          %weight = affine.load %K[%r, %c] : memref<5x5xi8>
          %pixel16 = arith.extui %pixel : i8 to i16
          %weight16 = arith.extsi %weight : i8 to i16
          %product = arith.muli %pixel16, %weight16 : i16
          %o = affine.load %O[%y, %x] : memref<60x60xi21>
          %o22 = arith.extsi %o : i21 to i22
          %product22 = arith.extsi %product : i16 to i22
          %sum = arith.addi %o22, %product22 : i22
          %cut = arith.trunci %sum : i22 to i21
          affine.store %cut, %O[%y, %x] : memref<60x60xi21>
        }
      }
    }
  }
  return
}
