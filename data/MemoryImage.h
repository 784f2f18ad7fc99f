// Reading the files that fill a memory on an FPGA: Xilinx's .coe, Intel's .mif,
// and the addresses of Verilog's $readmemh and $readmemb.
#pragma once

#include "data/Cells.h"

namespace bittrue {

/// By the keywords that the formats must have, whatever the file's name.
bool isCoe(const Text &text);
bool isMif(const Text &text);

/// The file as the data of `port`. `asked` is the user's own word on the radix.
llvm::Expected<SharedCells> readCoe(std::shared_ptr<Text> text,
                                    const Port &port,
                                    std::optional<Notation> asked);
llvm::Expected<SharedCells> readMif(std::shared_ptr<Text> text,
                                    const Port &port,
                                    std::optional<Notation> asked);

/// The radix that ModelSim's `dataradix=` gives in the file's first comments.
std::optional<Notation> statedRadix(const Text &text);

/// Puts the words that follow each `@address` in their places, and fits them to
/// the port.
llvm::Error followAddresses(TextCells &cells, const Text &text,
                            const Port &port);

} // namespace bittrue
