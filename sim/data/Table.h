// Reading CSV, and the whitespace-separated files of HLS testbenches.
#pragma once

#include "sim/data/Cells.h"

namespace bittrue {

/// The file as the data of `port`. With `isHex`, digits need no `0x`.
llvm::Expected<SharedCells> readTable(llvm::MemoryBufferRef bytes,
                                      const Port &port, bool isHex,
                                      std::vector<Note> &warnings);

} // namespace bittrue
