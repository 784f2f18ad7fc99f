func.func @kernel(%n: index) -> vector<2xi1> {
  %r = vector.create_mask %n : vector<2xi1>
  return %r : vector<2xi1>
}

// bittrue reproducer
// {"version": 1, "top": "kernel", "engines": ["interp"], "inputs": [4294967296], "expected": {"ret0": [1, 1]}, "pipeline": "convert-vector-to-llvm"}
