// Spells products and quotients so that they are exact at any width, on every
// set of HLS headers.
#pragma once

#include "sim/csim/emit/Text.h"

namespace bittrue::emit {

/// Above these widths the operators of the HLS types may lose a carry.
constexpr unsigned widestOperatorProduct = 160, widestOperatorDividend = 64;

/// A product of integers, of which the low `width` bits are right.
inline std::string productOf(llvm::StringRef lhs, llvm::StringRef rhs,
                             unsigned width) {
  return spell(width > widestOperatorProduct ? "csim::product<$2>($0, $1)"
                                             : "$0 * $1",
               lhs, rhs, width);
}

/// These take integers of one width, whose magnitudes fit `width` bits.
inline std::string quotientOf(llvm::StringRef lhs, llvm::StringRef rhs,
                              unsigned width) {
  return spell(width > widestOperatorDividend ? "csim::quotient($0, $1)"
                                              : "$0 / $1",
               lhs, rhs);
}
inline std::string remainderOf(llvm::StringRef lhs, llvm::StringRef rhs,
                               unsigned width) {
  return spell(width > widestOperatorDividend ? "csim::remainder($0, $1)"
                                              : "$0 % $1",
               lhs, rhs);
}

} // namespace bittrue::emit
