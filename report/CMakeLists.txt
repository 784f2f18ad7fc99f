bittrue_library(report bittrue_sim)
