#include "sim/jit/Strided.h"

#include <bit>
#include <cstring>

namespace bittrue {

StridedBuffer StridedBuffer::fromDescriptor(const int64_t *words, size_t rank,
                                            int64_t elementBytes) {
  return {std::bit_cast<uint8_t *>(words[1] + words[2] * elementBytes),
          {words + 3, rank},
          {words + 3 + rank, rank}};
}

static StridedBuffer row(const StridedBuffer &buffer, int64_t index,
                         int64_t elementBytes) {
  return {buffer.first + index * buffer.strides[0] * elementBytes,
          buffer.sizes.drop_front(), buffer.strides.drop_front()};
}

void copyElements(const StridedBuffer &from, const StridedBuffer &to,
                  int64_t elementBytes) {
  if (llvm::is_contained(from.sizes, 0))
    return;
  size_t rank = from.sizes.size();
  if (rank == 0 || (rank == 1 && from.strides[0] == 1 && to.strides[0] == 1)) {
    std::memmove(to.first, from.first,
                 (rank ? from.sizes[0] : 1) * elementBytes);
    return;
  }
  for (int64_t index = 0; index < from.sizes[0]; ++index)
    copyElements(row(from, index, elementBytes), row(to, index, elementBytes),
                 elementBytes);
}

} // namespace bittrue
