// CASE: {"inputs": [-7, 5], "expected": [-3, 2, -2, -7, 0, 1, 1, 2, 12]}
// CASE: {"inputs": [7, 2], "expected": [2, 1, 3, 2, 0, 0, 0, 2, 12]}
// CASE: {"inputs": [0, 7], "expected": [0, 0, 0, 0, 9, 1, 1, 1, 12]}
func.func @f(%x: i4, %y: i4) -> (index, index, index, index, index, i1, index, index, i8) {
  %a = arith.index_cast %x : i4 to index
  %b = arith.index_cast %y : i4 to index
  %c0 = arith.constant 0 : index
  %floor = affine.apply affine_map<(a) -> (a floordiv 3)>(%a)
  %mod = affine.apply affine_map<(a) -> (a mod 3)>(%a)
  %ceil = affine.apply affine_map<(a) -> (a ceildiv 3)>(%a)
  %min = affine.min affine_map<(a, b) -> (a, b, 3)>(%a, %b)
  // -7 + -4 + -1 + 2 is clamped away below; 0 + 3 + 6 is not.
  %total = affine.for %i = %a to %b step 3 iter_args(%sum = %c0) -> index {
    %next = arith.addi %sum, %i : index
    affine.yield %next : index
  }
  %sum = arith.maxsi %total, %c0 : index
  %below = affine.if affine_set<(a, b) : (b - a - 1 >= 0)>(%a, %b) -> i1 {
    %true = arith.constant true
    affine.yield %true : i1
  } else {
    %false = arith.constant false
    affine.yield %false : i1
  }
  %at = affine.apply affine_map<(b) -> (b mod 12)>(%b)
  %low = affine.apply affine_map<(b) -> (b mod 6)>(%b)
  %row, %ignored = affine.delinearize_index %at into (3, 4) : index, index
  %unused, %column = affine.delinearize_index %low into (2, 3) : index, index
  %count = affine.parallel (%i, %j) = (0, 0) to (4, 6) step (1, 2) reduce ("addi") -> i8 {
    %one = arith.constant 1 : i8
    affine.yield %one : i8
  }
  return %floor, %mod, %ceil, %min, %sum, %below, %row, %column, %count
      : index, index, index, index, index, i1, index, index, i8
}
