// Two axes of size 1, of which the subview drops the first.
// CASE: {"inputs": [[[[0, 1], [2, 3], [4, 5]], [[6, 7], [8, 9], [10, 11]]]], "expected": {"ret0": 9}}
func.func @f(%m: memref<2x3x2xi32>) -> i32 {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %row = memref.subview %m[1, 1, 0] [1, 1, 2] [1, 2, 1] : memref<2x3x2xi32> to memref<1x2xi32, strided<[4, 1], offset: 8>>
  %r = memref.load %row[%zero, %one] : memref<1x2xi32, strided<[4, 1], offset: 8>>
  return %r : i32
}
