bittrue_library(fuzz bittrue_sim rapidcheck)
