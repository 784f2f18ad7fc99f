module {
  func.func @kernel_f11(%arg0: i1) {
    return
  }
  func.func @kernel() {
    %false = arith.constant false
    call @kernel_f11(%false) : (i1) -> ()
    return
  }
}

// the pass 'remove-dead-values' left invalid IR: null operand found
// The pass at fault is remove-dead-values.

// bittrue reproducer
// {"version": 1,
//  "top": "kernel",
//  "engines": ["interp"],
//  "inputs": [],
//  "pipeline": "remove-dead-values"}
