// Each op rounds once, in its own format, and nothing contracts.
// CASE: {"inputs": [1.000244140625, 2049, 257], "expected": [0, 5.960464477539063e-08, 2048, 256, 1, 1.000244140625, 0]}
// CASE: {"inputs": [-2.5, 2051, 259], "expected": [0, 0, 2052, 260, -2, -2.5, 1]}
func.func @f(%x: f32, %n: i16, %m: i16) -> (f32, f32, f16, bf16, i8, f64, i1) {
  %square = arith.mulf %x, %x : f32
  %lost = arith.subf %square, %square : f32
  %minus = arith.negf %square : f32
  %kept = math.fma %x, %x, %minus : f32
  %half = arith.sitofp %n : i16 to f16
  %brain = arith.sitofp %m : i16 to bf16
  %whole = arith.fptosi %x : f32 to i8
  %wide = arith.extf %x : f32 to f64
  %zero = arith.constant 0.0 : f32
  %below = arith.cmpf ult, %x, %zero : f32
  return %lost, %kept, %half, %brain, %whole, %wide, %below : f32, f32, f16, bf16, i8, f64, i1
}
