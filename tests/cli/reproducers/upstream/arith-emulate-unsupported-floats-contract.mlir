module {
  func.func @kernel(%arg0: bf16, %arg1: bf16) -> bf16 {
    %0 = arith.mulf %arg0, %arg1 : bf16
    %1 = arith.mulf %0, %0 : bf16
    return %1 : bf16
  }
}

// the program after the pipeline changes ret0
// The pass at fault is canonicalize.

// bittrue reproducer
// {"version": 1,
//  "top": "kernel",
//  "engines": ["interp"],
//  "inputs": [3, 1.0078125],
//  "expected": {"ret0": 9.1875},
//  "pipeline": "func.func(arith-emulate-unsupported-floats{source-types=bf16,f16 target-type=f32}),canonicalize"}
