bittrue_library(support LLVM Threads::Threads ${CMAKE_DL_LIBS})
