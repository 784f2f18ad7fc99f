module {
  func.func @kernel(%arg0: tensor<6xi4>, %arg1: tensor<2xi4>, %arg2: index, %arg3: index, %arg4: index) {
    %0 = scf.for %arg5 = %arg2 to %arg3 step %arg4 iter_args(%arg6 = %arg0) -> (tensor<6xi4>) {
      %inserted_slice = tensor.insert_slice %arg1 into %arg6[3] [2] [2] : tensor<2xi4> into tensor<6xi4>
      %cst = arith.constant dense<-1> : tensor<6xi4>
      scf.yield %cst : tensor<6xi4>
    }
    return
  }
}

// the code that the JIT made died of SIGSEGV

// bittrue reproducer
// {"version": 1,
//  "top": "kernel",
//  "engines": ["interp", "jit"],
//  "opt": 0,
//  "inputs": [[0, 0, 0, 0, 0, 0], [0, 0], 0, 2, 1]}
