// A contraction extends its operands by their signs. An exclusive scan starts with its initial value.
// CASE: {"inputs": [[[1, -2, 3], [100, 5, 6]], [100, 2, -1], [true, false, true]], "expected": {"ret0": -1, "ret1": 106, "ret2": [100, 5, 6], "ret3": [1093, 12004], "ret4": [1000, 10000], "ret5": [[1, -1, 2], [100, 105, 111]], "ret6": [[100, 2, -1], [100, -4, -3]], "ret7": [[100, 2, -1], [-56, 4, -2]]}}
#rows = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>]
func.func @f(%m: vector<2x3xi8>, %v: vector<3xi8>, %mask: vector<3xi1>)
    -> (i8, i8, vector<3xi8>, vector<2xi32>, vector<2xi32>, vector<2x3xi8>, vector<2x3xi8>, vector<2x3xi8>) {
  %seven = arith.constant 7 : i8
  %zeros = arith.constant dense<0> : vector<3xi8>
  %counts = arith.constant dense<[1, 2]> : vector<2xi8>
  %first = arith.constant dense<[1000, 2000]> : vector<2xi32>
  %greatest = vector.reduction <maxui>, %v : vector<3xi8> into i8
  %some = vector.mask %mask {
    %sum = vector.reduction <add>, %v, %seven : vector<3xi8> into i8
    vector.yield %sum : i8
  } : vector<3xi1> -> i8
  %tops = vector.multi_reduction <maxsi>, %m, %zeros [0] : vector<2x3xi8> to vector<3xi8>
  %product = vector.contract {indexing_maps = #rows, iterator_types = ["parallel", "reduction"]} %m, %v, %first
      : vector<2x3xi8>, vector<3xi8> into vector<2xi32>
  %largest = vector.contract {indexing_maps = #rows, iterator_types = ["parallel", "reduction"], kind = #vector.kind<maxsi>}
      %m, %v, %first : vector<2x3xi8>, vector<3xi8> into vector<2xi32>
  %sums, %totals = vector.scan <add>, %m, %counts {inclusive = true, reduction_dim = 1} : vector<2x3xi8>, vector<2xi8>
  %before, %last = vector.scan <mul>, %m, %v {inclusive = false, reduction_dim = 0} : vector<2x3xi8>, vector<3xi8>
  %table = vector.outerproduct %counts, %v : vector<2xi8>, vector<3xi8>
  return %greatest, %some, %tops, %product, %largest, %sums, %before, %table
      : i8, i8, vector<3xi8>, vector<2xi32>, vector<2xi32>, vector<2x3xi8>, vector<2x3xi8>, vector<2x3xi8>
}
