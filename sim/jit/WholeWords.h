// Has odd widths go to and from memory in whole machine words.
#pragma once

namespace llvm {
class Module;
} // namespace llvm

namespace bittrue {

/// LLVM vectorises no load or store of an `i7`. Memory holds the same bytes
/// afterwards: the bits above a number's width are zero.
void accessWholeWords(llvm::Module &code);

} // namespace bittrue
