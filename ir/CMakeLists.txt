bittrue_library(ir MLIR LLVM Threads::Threads)
