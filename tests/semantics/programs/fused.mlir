// An fma rounds once: 3 * 683 and 7 * 37 are ties, which the addend breaks.
// So does a truncf from f64, whose operand is just past a tie.
// CASE: {"inputs": [3, 683, 5.9604644775390625e-08, 7, 37, -7.888609052210118e-31, 2049.0000000001], "expected": [2050, 258, 2050, 2048]}
// CASE: {"inputs": [3, 683, 0, 7, 37, 0, 257.0000000001], "expected": [2048, 260, 257, 258]}
func.func @f(%a: f16, %b: f16, %c: f16, %x: bf16, %y: bf16, %z: bf16, %d: f64)
    -> (f16, bf16, f16, bf16) {
  %half = math.fma %a, %b, %c : f16
  %brain = math.fma %x, %y, %z : bf16
  %cut = arith.truncf %d : f64 to f16
  %shorter = arith.truncf %d : f64 to bf16
  return %half, %brain, %cut, %shorter : f16, bf16, f16, bf16
}
