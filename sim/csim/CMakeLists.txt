# Emitted kernels and testbenches include these at run time.
file(GLOB headers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/runtime
     runtime/*.h)
foreach(header ${headers})
  configure_file(runtime/${header}
      ${PROJECT_BINARY_DIR}/share/bittrue/include/csim/${header} COPYONLY)
endforeach()

# The process that loads a compiled kernel. It links no LLVM, so that it starts
# in a millisecond, and no sanitizer, since it is there to run faulty code. A
# kernel finds in it the libraries that it was not linked with.
file(GLOB sources CONFIGURE_DEPENDS host/*.cpp
     ${PROJECT_SOURCE_DIR}/support/dataflow/*.cpp)
add_executable(bittrue-csim ${sources} ../garbage/Garbage.cpp ../tasks/Tasks.cpp
               ${PROJECT_SOURCE_DIR}/support/process/Confine.cpp)
set_target_properties(bittrue-csim PROPERTIES ENABLE_EXPORTS ON OUTPUT_NAME csim
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/bittrue)
target_compile_options(bittrue-csim PRIVATE -fno-sanitize=all)
target_link_options(bittrue-csim PRIVATE -fno-sanitize=all LINKER:--no-as-needed)
target_link_libraries(bittrue-csim PRIVATE Threads::Threads ${CMAKE_DL_LIBS})

# What clang loads to compile a user's C++. It finds LLVM in that process.
file(GLOB sources CONFIGURE_DEPENDS plugin/*.cpp)
add_library(bittrue-checks MODULE ${sources})
set_target_properties(bittrue-checks PROPERTIES OUTPUT_NAME checks PREFIX ""
    CXX_VISIBILITY_PRESET hidden
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/bittrue)
target_compile_options(bittrue-checks PRIVATE -fno-sanitize=all)
target_link_options(bittrue-checks PRIVATE -fno-sanitize=all)

add_dependencies(bittrue_sim bittrue-csim bittrue-checks)

# Links that `toolPath` prefers to PATH, where another LLVM may stand first.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/bittrue)
foreach(tool clang++-22 ld)
  set(link ${PROJECT_BINARY_DIR}/libexec/bittrue/${tool})
  file(REMOVE ${link})
  if(BITTRUE_TOOLS)
    file(CREATE_LINK ${BITTRUE_TOOLS}/${tool} ${link} SYMBOLIC)
    install(FILES ${link} DESTINATION libexec/bittrue)
  endif()
endforeach()
