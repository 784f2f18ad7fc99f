bittrue_library(timing bittrue_check)

# Google Benchmark, behind a library that only `bench` loads.
add_library(bittrue-harness MODULE harness/Main.cpp)
target_link_libraries(bittrue-harness PRIVATE benchmark::benchmark)
# What Google Benchmark keeps in its statics would leak if it were unloaded.
target_link_options(bittrue-harness PRIVATE LINKER:-z,nodelete)
set_target_properties(bittrue-harness PROPERTIES OUTPUT_NAME harness PREFIX ""
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/bittrue)
