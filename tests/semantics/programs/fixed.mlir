// Products floor, quotients and integers cut toward zero, and all wrap.
// CASE: {"inputs": [-1.75, 0.75, -0.3], "expected": [-1, -1.5, -2.25, -1, -2, -0.5, -1.75]}
// CASE: {"inputs": [7.5, 2.5, 8.1], "expected": [-6, 2.75, 3, 7, 7, -8, 7.5]}
!q = !hcl.Fixed<6, 2>
func.func @f(%a: !q, %b: !q, %x: f32) -> (!q, !q, !q, i8, !hcl.Fixed<4, 0>, !q, f32) {
  %sum = "hcl.add_fixed"(%a, %b) : (!q, !q) -> !q
  %product = "hcl.mul_fixed"(%a, %b) : (!q, !q) -> !q
  %quotient = "hcl.div_fixed"(%a, %b) : (!q, !q) -> !q
  %whole = hcl.fixed_to_int(%a) : !q -> i8
  %floored = hcl.fixed_to_fixed(%a) : !q -> !hcl.Fixed<4, 0>
  %quantised = hcl.float_to_fixed(%x) : f32 -> !q
  %real = hcl.fixed_to_float(%a) : !q -> f32
  return %sum, %product, %quotient, %whole, %floored, %quantised, %real : !q, !q, !q, i8, !hcl.Fixed<4, 0>, !q, f32
}
