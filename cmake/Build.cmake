# Compiler settings, and the functions that turn a folder into a target.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

find_program(CCACHE ccache)
if(CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}
      CCACHE_NOHASHDIR=1
      CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime
      ${CCACHE})
endif()

# The interpreter's floats are compared bit for bit, so nothing may contract.
add_compile_options(-Wall -Wextra -ffp-contract=off
                    "SHELL:-Xclang -fno-pch-timestamp")
add_link_options(-fuse-ld=lld)
if(BITTRUE_SANITIZE)
  add_compile_options(-fsanitize=${BITTRUE_SANITIZE} -fno-sanitize=vptr
                      -fno-sanitize-recover=all -O1 -gline-tables-only)
  add_link_options(-fsanitize=${BITTRUE_SANITIZE})
endif()
include_directories(${PROJECT_SOURCE_DIR})
include_directories(SYSTEM ${LLVM_INCLUDE_DIRS} ${MLIR_INCLUDE_DIRS}
                    ${PROJECT_BINARY_DIR}/generated)

# Every source waits for the headers that TableGen writes.
add_custom_target(bittrue_generated)
# Those and the precompiled ones: all that clang-tidy needs of a build.
add_custom_target(bittrue_headers DEPENDS bittrue_generated)

function(bittrue_precompile name)
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/empty.cpp CONTENT "")
  add_library(${name} OBJECT EXCLUDE_FROM_ALL ${PROJECT_BINARY_DIR}/empty.cpp)
  list(TRANSFORM ARGN REPLACE "(.+)" "<\\1>")
  target_precompile_headers(${name} PRIVATE ${ARGN})
  add_dependencies(bittrue_headers ${name})
endfunction()

set(common_headers
    algorithm functional map memory optional set string variant vector
    llvm/ADT/DenseMap.h llvm/ADT/STLExtras.h llvm/ADT/StringExtras.h
    llvm/ADT/StringMap.h llvm/Support/Error.h llvm/Support/FileSystem.h
    llvm/Support/FormatVariadic.h llvm/Support/JSON.h
    boost/multiprecision/cpp_int.hpp)
bittrue_precompile(pch_plain ${common_headers})
bittrue_precompile(pch_test ${common_headers} gmock/gmock.h gtest/gtest.h
                   rapidcheck.h)
bittrue_precompile(pch_mlir ${common_headers}
    llvm/ADT/TypeSwitch.h
    mlir/Dialect/Affine/IR/AffineOps.h
    mlir/Dialect/Arith/IR/Arith.h
    mlir/Dialect/Bufferization/IR/Bufferization.h
    mlir/Dialect/ControlFlow/IR/ControlFlowOps.h
    mlir/Dialect/Func/IR/FuncOps.h
    mlir/Dialect/Index/IR/IndexOps.h
    mlir/Dialect/LLVMIR/LLVMDialect.h
    mlir/Dialect/Linalg/IR/Linalg.h
    mlir/Dialect/Math/IR/Math.h
    mlir/Dialect/MemRef/IR/MemRef.h
    mlir/Dialect/SCF/IR/SCF.h
    mlir/Dialect/Tensor/IR/Tensor.h
    mlir/Dialect/Tosa/IR/TosaOps.h
    mlir/Dialect/UB/IR/UBOps.h
    mlir/IR/BuiltinOps.h
    mlir/Pass/PassManager.h
    mlir/Transforms/DialectConversion.h)

# Adds the sources to `target`. One that includes a header of MLIR is built on
# MLIR's precompiled header, the others on `pch`.
#
# With CMAKE_UNITY_BUILD, which ./bt sets, the sources of each kind under one
# subfolder are compiled and linted as one, since most of the cost of either is
# per file. So their file-local names must differ.
function(bittrue_sources target pch)
  foreach(source ${ARGN})
    get_filename_component(path ${source} ABSOLUTE)
    file(RELATIVE_PATH path ${CMAKE_CURRENT_SOURCE_DIR} ${path})
    string(REGEX MATCH "^[^/]+/" folder ${path})
    string(MAKE_C_IDENTIFIER "in_${folder}" group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})

    file(STRINGS ${source} reads_ir REGEX "^#include \"mlir/" LIMIT_COUNT 1)
    if(reads_ir)
      list(APPEND pch_mlir_sources ${source})
    else()
      list(APPEND ${pch}_sources ${source})
    endif()
  endforeach()
  foreach(header pch_mlir ${pch})
    if(${header}_sources)
      set(objects ${target}_${header})
      add_library(${objects} OBJECT EXCLUDE_FROM_ALL ${${header}_sources})
      target_precompile_headers(${objects} REUSE_FROM ${header})
      set_target_properties(${objects} PROPERTIES UNITY_BUILD_MODE GROUP)
      add_dependencies(${objects} bittrue_generated)
      target_sources(${target} PRIVATE $<TARGET_OBJECTS:${objects}>)
    endif()
  endforeach()
  set_target_properties(${target} PROPERTIES LINKER_LANGUAGE CXX)
endfunction()

# Makes `bittrue_<name>` of every source under the current folder, but for the
# entry points of programs, which are named Main.cpp, C-sim's host and plugin,
# and the solver.
function(bittrue_library name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "/Main\\.cpp$|/sim/csim/(host|plugin)/|/prove/solver/")
  add_library(bittrue_${name} STATIC ${PROJECT_BINARY_DIR}/empty.cpp)
  bittrue_sources(bittrue_${name} pch_plain ${sources})
  target_link_libraries(bittrue_${name} PUBLIC ${ARGN})
endfunction()
