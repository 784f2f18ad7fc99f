// In a bitcast the first element is the lowest. In a memref each element has a cell of its own, whatever its width.
// 0x321 is 801 and 0x654 is 1620.
// CASE: {"inputs": [[1, 2, 3, 4, 5, 6], [1, -2, 2047, 4], [true, false, true, true], [[1, 2, 3], [4, 5, 6]]], "expected": {"ret0": [33, 67, 101], "ret1": [801, 1620], "ret2": -3, "arg1": [1, -4, -2, 8], "arg2": [false, true, false, false], "arg3": [[1, 2, 3], [5, 7, 9]]}}
func.func @f(%nibbles: vector<6xi4>, %odd: memref<4xi12>, %flags: memref<4xi1>, %rows: memref<2xvector<3xi65>>)
    -> (vector<3xi8>, vector<2xi12>, i4) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %bytes = vector.bitcast %nibbles : vector<6xi4> to vector<3xi8>
  %dozens = vector.bitcast %bytes : vector<3xi8> to vector<2xi12>

  %old = vector.load %odd[%c1] : memref<4xi12>, vector<3xi12>
  %new = arith.addi %old, %old : vector<3xi12>
  vector.store %new, %odd[%c1] : memref<4xi12>, vector<3xi12>

  %bits = affine.vector_load %flags[0] : memref<4xi1>, vector<4xi1>
  %word = vector.bitcast %bits : vector<4xi1> to vector<1xi4>
  %packed = vector.extract %word[0] : i4 from vector<1xi4>
  %ones = arith.constant dense<true> : vector<4xi1>
  %flipped = arith.xori %bits, %ones : vector<4xi1>
  affine.vector_store %flipped, %flags[0] : memref<4xi1>, vector<4xi1>

  %upper = memref.load %rows[%c0] : memref<2xvector<3xi65>>
  %lower = memref.load %rows[%c1] : memref<2xvector<3xi65>>
  %sum = arith.addi %upper, %lower : vector<3xi65>
  memref.store %sum, %rows[%c1] : memref<2xvector<3xi65>>
  return %bytes, %dozens, %packed : vector<3xi8>, vector<2xi12>, i4
}
