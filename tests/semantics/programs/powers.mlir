// The exponent of an fpowi is an integer, which no float type rounds.
// CASE: {"inputs": [-1, -1, -1, -1, 9007199254740993], "expected": [-1, -1, -1, -1]}
// CASE: {"inputs": [1.0009765625, -1, -2, -0.5, 2049], "expected": [7.390625, -1, "-inf", -0.0]}
// CASE: {"inputs": [-2, 0.5, -0.0, 4, -3], "expected": [-0.125, 8, "-inf", 0.015625]}
// CASE: {"inputs": ["nan", 0, "inf", -3, 0], "expected": [1, 1, 1, 1]}
func.func @f(%a: f16, %b: bf16, %c: f32, %d: f64, %n: i64) -> (f16, bf16, f32, f64) {
  %half = math.fpowi %a, %n : f16, i64
  %brain = math.fpowi %b, %n : bf16, i64
  %single = math.fpowi %c, %n : f32, i64
  %double = math.fpowi %d, %n : f64, i64
  return %half, %brain, %single, %double : f16, bf16, f32, f64
}
