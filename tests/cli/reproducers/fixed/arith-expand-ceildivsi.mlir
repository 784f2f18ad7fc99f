func.func @kernel(%a: i8, %b: i8) -> i8 {
  %q = arith.ceildivsi %a, %b : i8
  return %q : i8
}

// MLIR 19 negates the dividend, which wraps, and so gives 1.

// bittrue reproducer
// {"version": 1,
//  "top": "kernel",
//  "engines": ["interp", "jit"],
//  "opt": 0,
//  "inputs": [-128, 127],
//  "expected": {"ret0": -1},
//  "pipeline": "arith-expand"}
