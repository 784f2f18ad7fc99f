// Ops that move elements. Some take windows that others have made.
// CASE: {"inputs": [[[1, 2, 3], [4, 5, 6]], [7, 8, 9], 1], "expected": {"ret0": [1, 4, 2, 5, 3, 6], "ret1": [[7, 8, 9], [7, 8, 9]], "ret2": [[1, 2, 3], [7, 8, 9]], "ret3": [[2, 3], [5, 6]], "ret4": [[2, 3, 3], [5, 6, 6]], "ret5": [9, 4, 7, 6], "ret6": [4, 7, 5, 8, 6, 9], "ret7": [4, 5, 6], "ret8": [9, 5, 7], "ret9": [0, 1, 2]}}
func.func @f(%m: vector<2x3xi8>, %v: vector<3xi8>, %second: i1)
    -> (vector<6xi8>, vector<2x3xi8>, vector<2x3xi8>, vector<2x2xi8>, vector<2x3xi8>, vector<4xi8>, vector<6xi8>,
        vector<3xi8>, vector<3xi8>, vector<3xindex>) {
  %at = arith.index_castui %second : i1 to index
  %turned = vector.transpose %m, [1, 0] : vector<2x3xi8> to vector<3x2xi8>
  %flat = vector.shape_cast %turned : vector<3x2xi8> to vector<6xi8>
  %twice = vector.broadcast %v : vector<3xi8> to vector<2x3xi8>
  %changed = vector.insert %v, %m[1] : vector<3xi8> into vector<2x3xi8>
  %right = vector.extract_strided_slice %m {offsets = [0, 1], sizes = [2, 2], strides = [1, 1]} : vector<2x3xi8> to vector<2x2xi8>
  %moved = vector.insert_strided_slice %right, %m {offsets = [0, 0], strides = [1, 1]} : vector<2x2xi8> into vector<2x3xi8>
  %row = vector.extract %m[1] : vector<3xi8> from vector<2x3xi8>
  %picked = vector.shuffle %row, %v [5, 0, 3, 2] : vector<3xi8>, vector<3xi8>
  %zipped = vector.interleave %row, %v : vector<3xi8> -> vector<6xi8>
  %even, %odd = vector.deinterleave %flat : vector<6xi8> -> vector<3xi8>
  %e:3 = vector.to_elements %v : vector<3xi8>
  %reversed = vector.from_elements %e#2, %e#1, %e#0 : vector<3xi8>
  %one = vector.extract %row[%at] : i8 from vector<3xi8>
  %mixed = vector.insert %one, %reversed[%at] : i8 into vector<3xi8>
  %steps = vector.step : vector<3xindex>
  return %flat, %twice, %changed, %right, %moved, %picked, %zipped, %odd, %mixed, %steps
      : vector<6xi8>, vector<2x3xi8>, vector<2x3xi8>, vector<2x2xi8>, vector<2x3xi8>, vector<4xi8>, vector<6xi8>,
        vector<3xi8>, vector<3xi8>, vector<3xindex>
}
