// y = W2 relu(W1 x). bench/waits.py puts the six aliases ahead of it.
!wide = !allo.Fixed<48, 32>
func.func @network(%x: memref<16x!x>, %W1: memref<8x16x!w1>, %W2: memref<4x8x!w2>) -> memref<4x!a2> {
  %c0 = arith.constant 0 : i32
  %zero1 = allo.int_to_fixed(%c0) : i32 -> !a1
  %zero2 = allo.int_to_fixed(%c0) : i32 -> !a2
  %sums = memref.alloc() {name = "sums"} : memref<8x!a1>
  %hidden = memref.alloc() {name = "hidden"} : memref<8x!h>
  %y = memref.alloc() {name = "y"} : memref<4x!a2>
  linalg.fill ins(%zero1 : !a1) outs(%sums : memref<8x!a1>)
  linalg.fill ins(%zero2 : !a2) outs(%y : memref<4x!a2>)
  affine.for %row = 0 to 8 {
    affine.for %k = 0 to 16 {
      %in = affine.load %x[%k] : memref<16x!x>
      %weight = affine.load %W1[%row, %k] : memref<8x16x!w1>
      %left = allo.fixed_to_fixed(%in) : !x -> !wide
      %right = allo.fixed_to_fixed(%weight) : !w1 -> !wide
      %product = "allo.mul_fixed"(%left, %right) : (!wide, !wide) -> !wide
      %term = allo.fixed_to_fixed(%product) : !wide -> !a1
      %old = affine.load %sums[%row] : memref<8x!a1>
      %new = "allo.add_fixed"(%old, %term) : (!a1, !a1) -> !a1
      affine.store %new, %sums[%row] : memref<8x!a1>
    }
    %sum = affine.load %sums[%row] : memref<8x!a1>
    %positive = "allo.max_fixed"(%sum, %zero1) : (!a1, !a1) -> !a1
    %out = allo.fixed_to_fixed(%positive) : !a1 -> !h
    affine.store %out, %hidden[%row] : memref<8x!h>
  }
  affine.for %row = 0 to 4 {
    affine.for %k = 0 to 8 {
      %in = affine.load %hidden[%k] : memref<8x!h>
      %weight = affine.load %W2[%row, %k] : memref<4x8x!w2>
      %left = allo.fixed_to_fixed(%in) : !h -> !wide
      %right = allo.fixed_to_fixed(%weight) : !w2 -> !wide
      %product = "allo.mul_fixed"(%left, %right) : (!wide, !wide) -> !wide
      %term = allo.fixed_to_fixed(%product) : !wide -> !a2
      %old = affine.load %y[%row] : memref<4x!a2>
      %new = "allo.add_fixed"(%old, %term) : (!a2, !a2) -> !a2
      affine.store %new, %y[%row] : memref<4x!a2>
    }
  }
  return %y : memref<4x!a2>
}
