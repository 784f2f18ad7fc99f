bittrue_library(fuzz bittrue_check)

# A campaign's worker. Whatever runs campaigns must depend on it.
add_executable(bittrue-fuzzer ${PROJECT_BINARY_DIR}/empty.cpp)
bittrue_sources(bittrue-fuzzer pch_plain campaign/Main.cpp)
target_link_libraries(bittrue-fuzzer PRIVATE bittrue_fuzz)
set_target_properties(bittrue-fuzzer PROPERTIES OUTPUT_NAME fuzzer
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/bittrue)
