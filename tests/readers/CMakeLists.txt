# libFuzzer on the readers of users' files. Every build compiles the harness, and
# one with libFuzzer's instrumentation links it.
add_library(bittrue_readers OBJECT Main.cpp Mutator.cpp Readers.cpp)
target_precompile_headers(bittrue_readers REUSE_FROM pch_plain)

if(BITTRUE_SANITIZE MATCHES fuzzer)
  add_executable(bittrue-readers)
  target_link_libraries(bittrue-readers PRIVATE bittrue_readers bittrue_fuzz
                        bittrue_timing)
  target_link_options(bittrue-readers PRIVATE -fsanitize=fuzzer)
endif()
