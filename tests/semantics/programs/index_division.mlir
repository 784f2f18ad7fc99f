// Signed divisions of indices, at the ends of their range.
// CASE: {"inputs": [-9223372036854775808, 2], "expected": [-4611686018427387904, -4611686018427387904]}
// CASE: {"inputs": [9223372036854775807, -1], "expected": [-9223372036854775807, -9223372036854775807]}
// CASE: {"inputs": [-9223372036854775807, -1], "expected": [9223372036854775807, 9223372036854775807]}
// CASE: {"inputs": [-7, 2], "expected": [-3, -4]}
func.func @f(%a: index, %b: index) -> (index, index) {
  %up = index.ceildivs %a, %b
  %down = index.floordivs %a, %b
  return %up, %down : index, index
}
