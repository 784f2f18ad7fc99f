func.func @kernel(%a: i64) -> i32 {
  %real = arith.uitofp %a : i64 to f32
  %r = arith.bitcast %real : f32 to i32
  return %r : i32
}

// bittrue reproducer
// {"version": 1, "top": "kernel", "engines": ["interp"], "inputs": [72057598332895233], "expected": {"ret0": 1535115265}, "pipeline": "func.func(arith-emulate-wide-int)"}
