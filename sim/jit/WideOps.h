// Replaces with a call the instructions for which LLVM makes no usable code.
//
// It expands a wide multiplication, division or conversion in line, which at
// thousands of bits takes minutes to compile. It also rounds twice in an fma of
// 16-bit floats and from an integer to bf16, and takes a rounding mode for a
// promise, not a request.
#pragma once

#include "llvm/ADT/StringRef.h"

namespace llvm {
class Module;
} // namespace llvm

namespace bittrue {

/// Runs after the optimiser, which thus still sees the instructions themselves.
void callOutForWideOps(llvm::Module &code);

/// Gives each instruction on thousands of bits a block of its own, since LLVM's
/// time grows with the square of a block's machine instructions. Returns
/// whether there was one; only at level 0 does the code generator keep the
/// blocks apart.
bool separateHugeOps(llvm::Module &code);

struct WideOp;
/// What the calls go to. Values are arrays of words, the lowest first.
void computeWideOp(const WideOp *op, uint64_t *result, const uint64_t *left,
                   const uint64_t *right, const uint64_t *addend);
constexpr llvm::StringLiteral wideOpSymbol = "bittrue.wide";

} // namespace bittrue
