bittrue_library(cli bittrue_fuzz)
