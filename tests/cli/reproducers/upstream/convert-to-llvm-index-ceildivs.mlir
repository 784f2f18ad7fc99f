module {
  func.func @kernel(%arg0: index, %arg1: index) -> index {
    %0 = index.ceildivs %arg0, %arg1
    return %0 : index
  }
}

// the program after the pipeline changes ret0
// The pass at fault is convert-to-llvm.

// bittrue reproducer
// {"version": 1,
//  "top": "kernel",
//  "engines": ["interp"],
//  "inputs": ["-9223372036854775808", 2],
//  "expected": {"ret0": "-4611686018427387904"},
//  "pipeline": "convert-to-llvm"}
