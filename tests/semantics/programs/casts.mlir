// Casts of loads and of arithmetic, whose operands are read once or again.
// CASE: {"inputs": [[-3, 60], 100], "expected": [-3, -3, -3, 52, 16, -56, 200]}
func.func @f(%A: memref<2xi7>, %x: i8) -> (i20, i20, i7, i20, i6, i20, i20) {
  %once = affine.load %A[0] : memref<2xi7>
  %r0 = arith.extsi %once : i7 to i20
  %again = affine.load %A[0] : memref<2xi7>
  %r1 = arith.extsi %again : i7 to i20
  %bits = arith.extui %again : i7 to i8
  %r2 = arith.trunci %bits : i8 to i7

  %sixty = affine.load %A[1] : memref<2xi7>
  %minus8 = arith.addi %sixty, %sixty : i7
  %difference = arith.addi %minus8, %sixty : i7
  %r3 = arith.extsi %difference : i7 to i20
  %square = arith.muli %x, %x : i8
  %r4 = arith.trunci %square : i8 to i6

  %sum = arith.addi %x, %x : i8
  %r5 = arith.extsi %sum : i8 to i20
  %r6 = arith.extui %sum : i8 to i20
  return %r0, %r1, %r2, %r3, %r4, %r5, %r6 : i20, i20, i7, i20, i6, i20, i20
}
