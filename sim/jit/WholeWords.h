// Has odd widths go to and from memory in whole machine words.
#pragma once

#include "ir/Module.h"

namespace llvm {
class Module;
} // namespace llvm

namespace bittrue {

/// Whether it could read what lies between its cells, which must then stay.
bool seesBytes(const Module &module);

/// LLVM vectorises no load or store of an `i7`. Memory holds the same bytes
/// afterwards: the bits above a number's width are zero.
void accessWholeWords(llvm::Module &code);

} // namespace bittrue
