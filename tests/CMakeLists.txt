find_package(GTest REQUIRED CONFIG)
include(GoogleTest)

include_directories(${PROJECT_SOURCE_DIR}/sim/csim/include)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *Test.cpp)
add_executable(bittrue-tests ${PROJECT_BINARY_DIR}/empty.cpp)
bittrue_sources(bittrue-tests pch_test ${sources})
target_link_libraries(bittrue-tests PRIVATE bittrue_fuzz bittrue_timing
                      GTest::gmock GTest::gtest_main)
add_dependencies(bittrue-tests bittrue-fuzzer)
gtest_discover_tests(bittrue-tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES
                     WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})

# The program as users call it: each file under cli/ says what to run and what
# must come of it.
find_program(LIT lit HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)
file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/cli
     cli/*.test cli/*.mlir)
list(FILTER files EXCLUDE REGEX "^reproducers/")
foreach(file ${files})
  add_test(NAME Cli.${file} COMMAND ${LIT} --succinct --verbose
           --skip-test-time-recording
           -Dbuild=${PROJECT_BINARY_DIR} -Dllvm=${LLVM_TOOLS_BINARY_DIR}
           ${CMAKE_CURRENT_SOURCE_DIR}/cli/${file})
endforeach()

foreach(name includes links ops rules)
  add_test(NAME Layout.${name}
           COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/layout/${name}.py)
endforeach()

add_subdirectory(install)
add_subdirectory(readers)
add_subdirectory(slurm)
