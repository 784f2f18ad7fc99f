# Every loop over lanes asks to be vectorised; those on wide words cannot be.
add_compile_options(-Wno-pass-failed)
bittrue_library(interp bittrue_data)
