# What `cmake --install` and CPack deliver. The program finds its parts from its
# own place (support/Installation.cpp), so these folders are not configurable.

# MLIR's library is not on the loader's path.
set_target_properties(bittrue bittrue-worker bittrue-fuzzer bittrue-solver
                      PROPERTIES INSTALL_RPATH "${LLVM_LIBRARY_DIR}")
install(TARGETS bittrue DESTINATION bin)
install(TARGETS bittrue-worker bittrue-fuzzer bittrue-csim bittrue-checks
        bittrue-harness bittrue-solver DESTINATION libexec/bittrue)
install(DIRECTORY ${PROJECT_BINARY_DIR}/share/bittrue/include
        DESTINATION share/bittrue)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(${PROJECT_BINARY_DIR}/bittrueConfigVersion.cmake
    COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
install(DIRECTORY api/include/bittrue DESTINATION include)
install(FILES cmake/bittrueConfig.cmake
              ${PROJECT_BINARY_DIR}/bittrueConfigVersion.cmake
        DESTINATION share/cmake/bittrue)

install(FILES README.md CHANGELOG.md DESTINATION share/doc/bittrue)
install(DIRECTORY docs examples DESTINATION share/doc/bittrue
        USE_SOURCE_PERMISSIONS PATTERN ast EXCLUDE)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_PACKAGE_CONTACT "bittrue's maintainers" CACHE STRING
    "The Maintainer of the .deb, as `Name <address>`")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY
    "bit-accurate simulator and checker for HeteroCL and Allo MLIR")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "Runs the IR on an exact interpreter, an LLVM JIT and HLS C-sim, on inputs
that it generates, and says which line is wrong and why.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
# dpkg-shlibdeps finds the libraries, but can miss LLVM's behind the link from
# llvm-22-dev. C-sim starts ld and clang++-22.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS
    "binutils, clang-22, libllvm22 (>= 1:${LLVM_PACKAGE_VERSION})")
include(CPack)
