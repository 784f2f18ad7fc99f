find_package(benchmark REQUIRED CONFIG)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_compile_definitions(BITTRUE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
add_executable(bittrue-bench ${PROJECT_BINARY_DIR}/empty.cpp)
bittrue_sources(bittrue-bench pch_plain ${sources})
target_link_libraries(bittrue-bench PRIVATE bittrue_check
                      benchmark::benchmark_main)
add_dependencies(bittrue-bench bittrue)
