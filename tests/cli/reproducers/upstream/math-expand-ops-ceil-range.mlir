func.func @kernel(%a: f32) -> f32 {
  %r = math.ceil %a : f32
  return %r : f32
}

// bittrue reproducer
// {"version": 1, "top": "kernel", "engines": ["interp"], "inputs": [1180591620717411303424], "expected": {"ret0": 1180591620717411303424}, "pipeline": "func.func(math-expand-ops)"}
