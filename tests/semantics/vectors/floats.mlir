// 4097 * 4097 is 16785409, which an f32 does not hold: a fused op keeps the last 1, and a contraction does not.
// A reduction goes from the first element to the last, so 1 is lost beside 2^24.
// CASE: {"inputs": [[4097, 0], [-16785408, 3], [16777216, 1, -16777216], -1], "expected": {"ret0": [1, 3], "ret1": [1, 3], "ret2": 0, "ret3": 0, "ret4": [[1, 1], [1, 1]], "ret5": [-67141632, 12], "ret6": [4097, 0]}}
#dot = affine_map<(k) -> (k)>
func.func @f(%a: vector<2xf32>, %b: vector<2xf32>, %terms: vector<3xf32>, %rounds: i2)
    -> (vector<2xf32>, vector<2xf32>, f32, f32, vector<2x2xf32>, vector<2xf32>, vector<2xf32>) {
  %a0 = vector.extract %a[0] : f32 from vector<2xf32>
  %b0 = vector.extract %b[0] : f32 from vector<2xf32>
  %fused = vector.fma %a, %a, %b : vector<2xf32>
  %scaled = vector.outerproduct %a, %a0, %b : vector<2xf32>, f32
  %dot = vector.contract {indexing_maps = [#dot, #dot, affine_map<(k) -> ()>], iterator_types = ["reduction"]} %a, %a, %b0
      : vector<2xf32>, vector<2xf32> into f32
  %sum = vector.reduction <add>, %terms : vector<3xf32> into f32
  %nothing = vector.broadcast %sum : f32 to vector<2x2xf32>
  %ones = math.exp %nothing : vector<2x2xf32>

  // The two vectors change places in each round, and %b is doubled in every other.
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %count = arith.index_castui %rounds : i2 to index
  %x, %y = scf.for %i = %c0 to %count step %c1 iter_args(%p = %a, %q = %b) -> (vector<2xf32>, vector<2xf32>) {
    %odd = arith.index_castui %i : index to i1
    %double = arith.addf %q, %q : vector<2xf32>
    %next = arith.select %odd, %q, %double : vector<2xf32>
    scf.yield %next, %p : vector<2xf32>, vector<2xf32>
  }
  return %fused, %scaled, %dot, %sum, %ones, %x, %y
      : vector<2xf32>, vector<2xf32>, f32, f32, vector<2x2xf32>, vector<2xf32>, vector<2xf32>
}
