find_library(Z3_LIBRARY z3 REQUIRED)
find_path(Z3_INCLUDE_DIR z3++.h REQUIRED)
include_directories(SYSTEM ${Z3_INCLUDE_DIR})

bittrue_library(prove bittrue_sim)

# The process in which Z3 and the enumeration of inputs run.
add_executable(bittrue-solver ${PROJECT_BINARY_DIR}/empty.cpp)
file(GLOB sources CONFIGURE_DEPENDS solver/*.cpp)
bittrue_sources(bittrue-solver pch_plain ${sources})
target_link_libraries(bittrue-solver PRIVATE bittrue_engines ${Z3_LIBRARY})
target_link_options(bittrue-solver PRIVATE LINKER:--as-needed)
set_target_properties(bittrue-solver PROPERTIES OUTPUT_NAME solver
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/bittrue)
add_dependencies(bittrue_prove bittrue-solver)
