// The values that go into an engine and come out of it.
#pragma once

#include "ir/Kernel.h"

#include "llvm/ADT/APInt.h"
#include "llvm/ADT/ArrayRef.h"

#include <boost/multiprecision/cpp_int.hpp>

namespace bittrue {

/// An exact integer. Up to 512 bits it needs no heap.
using BigInt =
    boost::multiprecision::number<boost::multiprecision::cpp_int_backend<512>,
                                  boost::multiprecision::et_off>;

BigInt toBigInt(const llvm::APInt &bits, bool isSigned);

/// Row-major elements with the type that they are read by. A scalar has an
/// empty shape. Each element takes `storageBytes` little-endian bytes, in which
/// the bits above its width are zero.
class Tensor {
public:
  Tensor() = default;
  /// All zero bits.
  Tensor(ElementType type, llvm::ArrayRef<int64_t> shape);

  const ElementType &type() const { return elementType; }
  const Shape &shape() const { return sizes; }
  /// The number of elements.
  size_t size() const { return storage.size() / stride(); }
  unsigned stride() const { return storageBytes(elementType.width); }

  llvm::ArrayRef<uint8_t> bytes() const { return storage; }
  llvm::MutableArrayRef<uint8_t> bytes() { return storage; }

  /// The element's bits as a number in [0, 2^width).
  BigInt bits(size_t index) const;
  /// The bits as an integer of the type's sign: for a Fixed, the number times
  /// 2^fraction.
  BigInt integer(size_t index) const;
  /// Stores the low bits of `value` in two's complement.
  void setBits(size_t index, const BigInt &value);
  /// The same for elements of up to 64 bits.
  uint64_t word(size_t index) const;
  void setWord(size_t index, uint64_t value);

  /// Reads the same bits by another type of the same width.
  void reinterpret(ElementType type) { elementType = type; }
  /// Zeroes the bits above the width, after `bytes` were written from outside.
  void clearPadding();

  /// A cell that the program never wrote has no value, and zero bits. Only the
  /// interpreter knows of such cells.
  bool isWritten(size_t index) const {
    return unwritten.empty() || !unwritten[index];
  }
  bool isFullyWritten() const { return unwritten.empty(); }
  void markUnwritten(size_t index);

  bool operator==(const Tensor &) const = default;

private:
  ElementType elementType;
  Shape sizes;
  llvm::SmallVector<uint8_t, 32> storage;
  std::vector<bool> unwritten;
};

/// Memory whose type is not known, as a row of unsigned bytes.
Tensor bytesOf(llvm::StringRef memory);

} // namespace bittrue
