cmake_minimum_required(VERSION 3.25)
project(bittrue VERSION 0.1.0 LANGUAGES C CXX)

set(BITTRUE_SANITIZE "" CACHE STRING "Sanitizers to build with, as for -fsanitize=")
set(BITTRUE_TOOLS "" CACHE PATH
    "The folder of C-sim's clang++-22 and ld, if they are not to be taken from PATH")

find_package(MLIR 22.1 REQUIRED CONFIG)
find_package(Boost 1.74 REQUIRED)
find_package(rapidcheck REQUIRED CONFIG)
find_package(CLI11 REQUIRED CONFIG)
find_package(benchmark REQUIRED CONFIG)
find_package(Threads REQUIRED)

include(cmake/Build.cmake)

add_subdirectory(support)
add_subdirectory(ir)
add_subdirectory(data)
add_subdirectory(interp)
add_subdirectory(sim)
add_subdirectory(prove)
add_subdirectory(report)
add_subdirectory(check)
add_subdirectory(fuzz)
add_subdirectory(bench/timing)
add_subdirectory(cli)

include(cmake/Install.cmake)

include(CTest)
if(BUILD_TESTING)
  add_subdirectory(tests)
  add_subdirectory(examples/ast)
  add_subdirectory(bench/suite)
  add_subdirectory(python)
endif()
