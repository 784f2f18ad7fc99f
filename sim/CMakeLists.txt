bittrue_library(sim bittrue_interp)

# C-sim compiles against these at run time, so the build folder gets a copy.
file(GLOB_RECURSE headers CONFIGURE_DEPENDS
     RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/csim/include csim/include/*.h)
foreach(header ${headers})
  configure_file(csim/include/${header}
                 ${PROJECT_BINARY_DIR}/share/bittrue/include/${header} COPYONLY)
endforeach()
