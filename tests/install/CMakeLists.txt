# What is installed is tested in a plain build only: a sanitized one is not shipped.
if(NOT BITTRUE_SANITIZE)
  add_test(NAME Install COMMAND ${LIT} --succinct --verbose --show-unsupported
           -Dbuild=${PROJECT_BINARY_DIR} -Dllvm=${LLVM_TOOLS_BINARY_DIR}
           ${CMAKE_CURRENT_SOURCE_DIR})
endif()
