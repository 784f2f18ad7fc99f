// The values that the cells of one argument may take.
#pragma once

#include "data/Tensor.h"

namespace bittrue {

/// An interval of ordinals, which put the values of any type in order. The
/// ordinal of an integer is itself, and of a fixed-point number its integer.
/// Floats count outward from +0 at 0 and from -0 at -1, with the NaNs last.
struct Domain {
  ElementType type;
  BigInt low;
  BigInt high;

  static Domain whole(ElementType type);

  BigInt size() const { return high - low + 1; }
  bool isWhole() const { return size() == BigInt(1) << type.width; }
  bool contains(const BigInt &ordinal) const {
    return low <= ordinal && ordinal <= high;
  }
  BigInt clamp(const BigInt &ordinal) const {
    return std::clamp(ordinal, low, high);
  }

  BigInt read(const Tensor &tensor, size_t cell) const;
  void write(Tensor &tensor, size_t cell, const BigInt &ordinal) const;

  /// Of a float type: the ordinal of the nearest float, and the way back.
  BigInt ordinalOf(double value) const;
  double valueOf(const BigInt &ordinal) const;
};

/// One per argument: the whole type, or what a value of `--range` leaves of it.
llvm::Expected<std::vector<Domain>>
findDomains(const Signature &signature, llvm::ArrayRef<std::string> ranges);

} // namespace bittrue
