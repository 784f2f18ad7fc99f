# What find_package(bittrue) reads, from PREFIX/share/cmake/bittrue.
#
#   bittrue::program  the program, for add_test and add_custom_command
#   bittrue::bittrue  the headers that call it

if(TARGET bittrue::bittrue)
  return()
endif()

get_filename_component(_bittrue_prefix "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
get_filename_component(_bittrue_prefix "${_bittrue_prefix}/../../.." ABSOLUTE)

add_executable(bittrue::program IMPORTED)
set_target_properties(bittrue::program PROPERTIES
    IMPORTED_LOCATION "${_bittrue_prefix}/bin/bittrue")

add_library(bittrue::bittrue INTERFACE IMPORTED)
set_target_properties(bittrue::bittrue PROPERTIES
    INTERFACE_INCLUDE_DIRECTORIES "${_bittrue_prefix}/include"
    INTERFACE_COMPILE_FEATURES cxx_std_17
    INTERFACE_COMPILE_DEFINITIONS
        "BITTRUE_PROGRAM=\"${_bittrue_prefix}/bin/bittrue\"")

unset(_bittrue_prefix)
