// A transfer pads or drops what lies past the end. Its mask has the axes of the memory, not those of the vector.
// CASE: {"inputs": [[[1, 2, 3], [4, 5, 6]], [[0, 0, 0], [0, 0, 0]], 2], "expected": {"ret0": [[5, 6], [-1, -1]], "ret1": [[1, -1], [2, -1], [-1, -1]], "ret2": [[3, 6], [3, 6]], "ret3": [[0, 0, 5], [0, 0, -1]], "ret4": [[0, 0, 0], [0, 0, 0]], "ret5": 6, "arg0": [[1, 3, 3], [4, 6, 6]]}}
func.func @f(%m: memref<2x3xi8>, %t: tensor<2x3xi8>, %columns: index)
    -> (vector<2x2xi8>, vector<3x2xi8>, vector<2x2xi8>, tensor<2x3xi8>, tensor<2x3xi8>, vector<i8>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %pad = arith.constant -1 : i8
  %corner = vector.transfer_read %m[%c1, %c1], %pad : memref<2x3xi8>, vector<2x2xi8>
  %mask = vector.create_mask %c1, %columns : vector<2x3xi1>
  %turned = vector.mask %mask {
    vector.transfer_read %m[%c0, %c0], %pad {permutation_map = affine_map<(i, j) -> (j, i)>} : memref<2x3xi8>, vector<3x2xi8>
  } : vector<2x3xi1> -> vector<3x2xi8>
  %repeated = vector.transfer_read %m[%c0, %c2], %pad {in_bounds = [true, false], permutation_map = affine_map<(i, j) -> (0, i)>}
      : memref<2x3xi8>, vector<2x2xi8>
  %written = vector.transfer_write %corner, %t[%c0, %c2] : vector<2x2xi8>, tensor<2x3xi8>
  %last = vector.transfer_read %m[%c1, %c2], %pad : memref<2x3xi8>, vector<i8>
  %column = vector.extract %repeated[0] : vector<2xi8> from vector<2x2xi8>
  vector.transfer_write %column, %m[%c0, %c1] {permutation_map = affine_map<(i, j) -> (i)>} : vector<2xi8>, memref<2x3xi8>
  return %corner, %turned, %repeated, %written, %t, %last
      : vector<2x2xi8>, vector<3x2xi8>, vector<2x2xi8>, tensor<2x3xi8>, tensor<2x3xi8>, vector<i8>
}
