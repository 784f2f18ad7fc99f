bittrue_library(support LLVM Threads::Threads)
