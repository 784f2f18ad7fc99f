// y = W x in fixed point: a dense layer of 32 inputs and 8 outputs. The
// accumulator has the type of x, which is too narrow. See docs/walkthrough.md.
!x = !allo.Fixed<8, 4>
!w = !allo.Fixed<8, 7>
!product = !allo.Fixed<16, 11>
!acc = !allo.Fixed<8, 4>

func.func @dense(%x: memref<32x!x>, %W: memref<8x32x!w>) -> memref<8x!acc> {
  %c0 = arith.constant 0 : i32
  %zero = allo.int_to_fixed(%c0) : i32 -> !acc
  %y = memref.alloc() {name = "y"} : memref<8x!acc>
  affine.for %row = 0 to 8 {
    affine.store %zero, %y[%row] {to = "y"} : memref<8x!acc>
    affine.for %k = 0 to 32 {
      %0 = affine.load %x[%k] {from = "x"} : memref<32x!x>
      %1 = affine.load %W[%row, %k] {from = "W"} : memref<8x32x!w>
      %2 = allo.fixed_to_fixed(%0) : !x -> !product
      %3 = allo.fixed_to_fixed(%1) : !w -> !product
      %4 = "allo.mul_fixed"(%2, %3) : (!product, !product) -> !product
      %5 = allo.fixed_to_fixed(%4) {name = "term"} : !product -> !acc
      %6 = affine.load %y[%row] {from = "y"} : memref<8x!acc>
      %7 = "allo.add_fixed"(%6, %5) {name = "sum"} : (!acc, !acc) -> !acc
      affine.store %7, %y[%row] {to = "y"} : memref<8x!acc>
    } {loop_name = "k"}
  } {loop_name = "row"}
  return %y : memref<8x!acc>
}
