# Built by library.test, against a bittrue that was installed and then moved.
cmake_minimum_required(VERSION 3.20)
project(consumer LANGUAGES CXX)

# Imported headers would count as the system's, whose warnings are hidden.
set(CMAKE_NO_SYSTEM_FROM_IMPORTED ON)
add_compile_options(-Wall -Wextra -Wpedantic -Werror)

find_package(bittrue 99 QUIET)
if(bittrue_FOUND)
  message(FATAL_ERROR "bittrue ${bittrue_VERSION} passed for version 99")
endif()
find_package(bittrue REQUIRED)
find_package(GTest REQUIRED)
enable_testing()

set(examples ${CMAKE_CURRENT_SOURCE_DIR}/../../../examples)
add_subdirectory(${examples}/library library)

add_executable(calls Calls.cpp)
target_link_libraries(calls PRIVATE bittrue::bittrue GTest::gmock GTest::gtest_main)
add_test(NAME Calls COMMAND calls WORKING_DIRECTORY ${examples})
