bittrue_library(interp bittrue_ir)
