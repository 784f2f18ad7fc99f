bittrue_library(data bittrue_ir)
