module {
  func.func @kernel(%arg0: index, %arg1: i8, %arg2: i1, %arg3: i1, %arg4: i8) -> i1 {
    %0:2 = scf.index_switch %arg0 -> i8, i1 
    case 0 {
      scf.yield %arg4, %arg3 : i8, i1
    }
    default {
      scf.yield %arg1, %arg2 : i8, i1
    }
    return %0#1 : i1
  }
}

// the program after the pipeline changes ret0
// The pass at fault is convert-scf-to-cf.

// bittrue reproducer
// {"version": 1,
//  "top": "kernel",
//  "engines": ["interp"],
//  "inputs": ["-9223372036854775808", 0, 1, 0, 0],
//  "expected": {"ret0": 1},
//  "pipeline": "func.func(convert-scf-to-cf)"}
