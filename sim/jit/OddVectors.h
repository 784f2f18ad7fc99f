// Keeps the code generator away from a fault of its own.
#pragma once

namespace llvm {
class Module;
} // namespace llvm

namespace bittrue {

/// With AVX-512, LLVM 22 can read a lane of a comparison of odd-width vectors
/// from a mask register that it never set. This compares each lane that is
/// taken out by itself.
void compareOddLanesApart(llvm::Module &code);

} // namespace bittrue
