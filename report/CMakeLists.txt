add_compile_definitions(BITTRUE_VERSION="${PROJECT_VERSION}")
bittrue_library(report bittrue_sim)
