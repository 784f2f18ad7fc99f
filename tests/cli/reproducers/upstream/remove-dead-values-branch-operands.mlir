module {
  func.func @kernel(%arg0: i1) {
    %false = arith.constant false
    cf.br ^bb1(%false : i1)
  ^bb1(%0: i1):  // 2 preds: ^bb0, ^bb2
    cf.cond_br %false, ^bb2(%0 : i1), ^bb3
  ^bb2(%1: i1):  // pred: ^bb1
    cf.br ^bb1(%arg0 : i1)
  ^bb3:  // pred: ^bb1
    return
  }
}

// the pass 'remove-dead-values' left invalid IR: branch has 1 operands for successor #0, but target block has 0
// The pass at fault is remove-dead-values.

// bittrue reproducer
// {"version": 1,
//  "top": "kernel",
//  "engines": ["interp"],
//  "inputs": [0],
//  "pipeline": "remove-dead-values"}
