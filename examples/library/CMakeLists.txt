# A project of its own, which uses an installed bittrue.
cmake_minimum_required(VERSION 3.20)
project(kernels LANGUAGES CXX)

find_package(bittrue 0.1 REQUIRED)
find_package(GTest REQUIRED)
enable_testing()

add_executable(kernel-tests KernelTest.cpp)
target_link_libraries(kernel-tests PRIVATE bittrue::bittrue GTest::gtest_main)
add_test(NAME Kernels COMMAND kernel-tests
         WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/..)

# A test needs no C++ at all.
add_test(NAME Lint COMMAND bittrue::program lint
                           ${CMAKE_CURRENT_SOURCE_DIR}/../filter.mlir)
