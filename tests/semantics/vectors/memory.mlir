// Masked and indexed accesses. A lane that is off may lie outside the memref.
// CASE: {"inputs": [[10, 11, 12, 13], [true, false, true], [0, 0, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0], [[1, 2, 3], [4, 5, 6]]], "expected": {"ret0": [12, 13, -3], "ret1": [11, -2, 12], "ret2": [13, -2, 10], "arg2": [0, -1, 0, -3], "arg3": [0, -1, -3, 0], "arg4": [-3, 0, 0, -1], "arg5": [[1, 4, 9], [16, 25, 36]]}}
func.func @f(%from: memref<4xi16>, %mask: vector<3xi1>, %masked: memref<4xi16>, %packed: memref<4xi16>,
             %spread: memref<4xi16>, %whole: memref<2x3xi16>) -> (vector<3xi16>, vector<3xi16>, vector<3xi16>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %else = arith.constant dense<[-1, -2, -3]> : vector<3xi16>
  %places = arith.constant dense<[3, 1, 0]> : vector<3xi32>
  %two = vector.constant_mask [2] : vector<3xi1>
  %tail = vector.maskedload %from[%c2], %two, %else : memref<4xi16>, vector<3xi1>, vector<3xi16> into vector<3xi16>
  %expanded = vector.expandload %from[%c1], %mask, %else : memref<4xi16>, vector<3xi1>, vector<3xi16> into vector<3xi16>
  %gathered = vector.gather %from[%c0][%places], %mask, %else
      : memref<4xi16>, vector<3xi32>, vector<3xi1>, vector<3xi16> into vector<3xi16>
  vector.maskedstore %masked[%c1], %mask, %else : memref<4xi16>, vector<3xi1>, vector<3xi16>
  vector.compressstore %packed[%c1], %mask, %else : memref<4xi16>, vector<3xi1>, vector<3xi16>
  vector.scatter %spread[%c0][%places], %mask, %else : memref<4xi16>, vector<3xi32>, vector<3xi1>, vector<3xi16>

  %view = vector.type_cast %whole : memref<2x3xi16> to memref<vector<2x3xi16>>
  %all = memref.load %view[] : memref<vector<2x3xi16>>
  %squares = arith.muli %all, %all : vector<2x3xi16>
  memref.store %squares, %view[] : memref<vector<2x3xi16>>
  return %tail, %expanded, %gathered : vector<3xi16>, vector<3xi16>, vector<3xi16>
}
