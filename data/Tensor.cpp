#include "data/Tensor.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

#include <cstring>

namespace bittrue {

BigInt toBigInt(const llvm::APInt &bits, bool isSigned) {
  BigInt value;
  import_bits(value, bits.getRawData(), bits.getRawData() + bits.getNumWords(),
              64,
              /*msv_first=*/false);
  return isSigned && bits.isNegative()
             ? value - (BigInt(1) << bits.getBitWidth())
             : value;
}

Tensor::Tensor(ElementType type, llvm::ArrayRef<int64_t> shape)
    : elementType(type), sizes(shape),
      storage(llvm::product_of(shape, int64_t{1}) * stride()) {}

uint64_t Tensor::word(size_t index) const {
  uint64_t value = 0;
  std::memcpy(&value, &storage[index * stride()], std::min(stride(), 8U));
  return value;
}

void Tensor::setWord(size_t index, uint64_t value) {
  value &= llvm::maskTrailingOnes<uint64_t>(elementType.width);
  std::memcpy(&storage[index * stride()], &value, stride());
}

BigInt Tensor::bits(size_t index) const {
  if (elementType.width <= 64)
    return word(index);
  BigInt value;
  const uint8_t *first = &storage[index * stride()];
  import_bits(value, first, first + stride(), 8, /*msv_first=*/false);
  return value;
}

BigInt Tensor::integer(size_t index) const {
  BigInt value = bits(index);
  if (elementType.isSigned && bit_test(value, elementType.width - 1))
    value -= BigInt(1) << elementType.width;
  return value;
}

void Tensor::setBits(size_t index, const BigInt &value) {
  BigInt low = value & ((BigInt(1) << elementType.width) - 1);
  uint8_t *first = &storage[index * stride()];
  std::memset(first, 0, stride());
  export_bits(low, first, 8, /*msv_first=*/false);
}

void Tensor::clearPadding() {
  unsigned whole = elementType.width / 8, step = stride();
  if (whole == step)
    return;
  auto mask = llvm::maskTrailingOnes<uint8_t>(elementType.width % 8);
  for (size_t at = 0; at < storage.size(); at += step) {
    storage[at + whole] &= mask;
    for (unsigned byte = whole + 1; byte < step; ++byte)
      storage[at + byte] = 0;
  }
}

void Tensor::markUnwritten(size_t index) {
  unwritten.resize(size());
  unwritten[index] = true;
  std::memset(&storage[index * stride()], 0, stride());
}

Tensor bytesOf(llvm::StringRef memory) {
  Tensor tensor(ElementType::integer(8, false), {std::ssize(memory)});
  llvm::copy(memory.bytes(), tensor.bytes().begin());
  return tensor;
}

} // namespace bittrue
