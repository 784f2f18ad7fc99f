file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(bittrue ${sources})
target_compile_definitions(bittrue PRIVATE BITTRUE_VERSION="${PROJECT_VERSION}")
# Parsing flags takes no time worth a slower build.
target_compile_options(bittrue PRIVATE -O0)
target_link_libraries(bittrue PRIVATE bittrue_fuzz bittrue_timing CLI11::CLI11)
add_dependencies(bittrue bittrue-fuzzer bittrue-harness)
