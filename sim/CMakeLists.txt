bittrue_library(engines bittrue_interp)

add_executable(bittrue-worker ${PROJECT_BINARY_DIR}/empty.cpp)
bittrue_sources(bittrue-worker pch_plain worker/Main.cpp)
target_link_libraries(bittrue-worker PRIVATE bittrue_engines)
set_target_properties(bittrue-worker PROPERTIES OUTPUT_NAME worker
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/bittrue)

# What the rest of the project links: the engines, with the worker they start.
add_library(bittrue_sim STATIC ${PROJECT_BINARY_DIR}/empty.cpp)
target_link_libraries(bittrue_sim PUBLIC bittrue_engines)
add_dependencies(bittrue_sim bittrue-worker)

# C-sim compiles against these at run time, so the build folder gets a copy.
file(GLOB_RECURSE headers CONFIGURE_DEPENDS
     RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/csim/include csim/include/*.h)
foreach(header ${headers})
  configure_file(csim/include/${header}
                 ${PROJECT_BINARY_DIR}/share/bittrue/include/${header} COPYONLY)
endforeach()

add_subdirectory(csim)
