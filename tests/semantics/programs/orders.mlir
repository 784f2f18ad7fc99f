// Signs decide how fixed-point numbers compare and how floats convert, and each float has its class.
// CASE: {"inputs": [-7.5, 1.25, 200.75, -56], "expected": [7.25, -7.5, 1.25, 2, 200, -56, [0, 0, 1, 1]]}
// CASE: {"inputs": [2.25, -0.5, 1e-40, 7], "expected": [2.75, -0.5, 2.25, -7, 7, 0, [0, 0, 1, 0]]}
// CASE: {"inputs": [0.25, 0.5, "-inf", -1], "expected": [-0.25, 0.25, 0.5, 1, 255, 0, [0, 1, 0, 0]]}
// CASE: {"inputs": [-1, -2, "nan", 0], "expected": [1, -2, -1, -4, 0, 0, [1, 0, 0, 0]]}
!q = !allo.Fixed<6, 2>
func.func @f(%a: !q, %b: !q, %x: f32, %n: i8) -> (!q, !q, !q, !q, f32, i8, tensor<4xi1>) {
  %difference = "allo.sub_fixed"(%a, %b) : (!q, !q) -> !q
  %least = "allo.min_fixed"(%a, %b) : (!q, !q) -> !q
  %most = "allo.max_fixed"(%a, %b) : (!q, !q) -> !q
  %two = arith.constant 2 : i8
  %shifted = allo.shl_fixed(%a, %two) : (!q, i8) -> !q

  %real = arith.uitofp %n : i8 to f32
  %zero = arith.constant 0.0 : f32
  %top = arith.constant 255.0 : f32
  %number = arith.maxnumf %x, %zero : f32
  %clamped = math.clampf %number to [%zero, %top] : f32
  %whole = arith.fptoui %clamped : f32 to i8

  %nan = math.isnan %x : f32
  %infinite = math.isinf %x : f32
  %finite = math.isfinite %x : f32
  %normal = math.isnormal %x : f32
  %special = arith.ori %nan, %infinite : i1
  %either = arith.xori %special, %finite : i1
  cf.assert %either, "is finite or is not"
  %class = tensor.from_elements %nan, %infinite, %finite, %normal : tensor<4xi1>
  return %difference, %least, %most, %shifted, %real, %whole, %class : !q, !q, !q, !q, f32, i8, tensor<4xi1>
}
