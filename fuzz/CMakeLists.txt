bittrue_library(fuzz bittrue_sim rapidcheck)

# A campaign's worker. Whatever runs campaigns must depend on it.
add_executable(bittrue-fuzzer ${PROJECT_BINARY_DIR}/empty.cpp)
bittrue_sources(bittrue-fuzzer pch_plain campaign/Main.cpp)
target_link_libraries(bittrue-fuzzer PRIVATE bittrue_fuzz)
set_target_properties(bittrue-fuzzer PROPERTIES OUTPUT_NAME fuzzer
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/bittrue)

# Google Benchmark, behind a library that only `bench` loads.
add_library(bittrue-harness MODULE timing/harness/Main.cpp)
target_link_libraries(bittrue-harness PRIVATE benchmark::benchmark)
# What Google Benchmark keeps in its statics would leak if it were unloaded.
target_link_options(bittrue-harness PRIVATE LINKER:-z,nodelete)
set_target_properties(bittrue-harness PROPERTIES OUTPUT_NAME harness PREFIX ""
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/bittrue)
