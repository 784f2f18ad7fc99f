find_library(ZIP_LIBRARY zip REQUIRED)
find_path(ZIP_INCLUDE_DIR zip.h REQUIRED)
include_directories(SYSTEM ${ZIP_INCLUDE_DIR})
bittrue_library(data bittrue_ir ${ZIP_LIBRARY})
