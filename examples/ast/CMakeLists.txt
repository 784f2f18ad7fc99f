add_executable(ast-example ${PROJECT_BINARY_DIR}/empty.cpp)
bittrue_sources(ast-example pch_plain Main.cpp)
target_link_libraries(ast-example PRIVATE bittrue_sim)

add_test(NAME Examples.Ast COMMAND ast-example)
add_dependencies(bittrue-tests ast-example)
