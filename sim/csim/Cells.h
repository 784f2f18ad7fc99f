// Carries numbers between tensors and the memory in which C++ holds them.
#pragma once

#include "data/Tensor.h"
#include "sim/csim/Declared.h"

namespace bittrue {

/// None unless it is a number.
std::optional<ElementType> typeOf(const csim::Element &element);
Fitting fittingOf(const csim::Format &format);
/// As C++ spells it: `ap_fixed<16, 6, AP_RND>`, `ap_uint<3>`.
std::string spellingOf(const csim::Format &format);

/// Whether the two are one type, in however many bytes.
inline bool isSameType(csim::Format one, const csim::Format &other) {
  one.element.bytes = other.element.bytes;
  return one == other;
}

/// The format with the fewest bits before the point that holds both numbers,
/// and all that `format` does.
csim::Format holding(csim::Format format, long double low, long double high);

/// Appends the elements as C++ holds them. A wider C++ type gets the number
/// that `isSigned` makes of the bits.
void appendElements(std::string &to, const Tensor &value, bool isSigned,
                    const csim::Element &element);
/// The inverse. `from` must have that many elements.
Tensor readElements(llvm::StringRef from, const csim::Element &element,
                    llvm::ArrayRef<int64_t> shape);

/// How many numbers the field has in one struct.
int64_t cellsOf(const csim::Declared::Field &field);
/// Puts the elements, which lie in a row, into that field of each of the
/// structs.
void scatter(llvm::StringRef elements, const csim::Declared::Field &field,
             int64_t structBytes, std::string &structs);
/// The inverse.
std::string gatherField(llvm::StringRef structs,
                        const csim::Declared::Field &field,
                        int64_t structBytes);

} // namespace bittrue
