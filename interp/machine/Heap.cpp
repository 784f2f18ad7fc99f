#include "interp/machine/Heap.h"

#include "llvm/Support/MathExtras.h"

#include <cstring>

namespace bittrue::interp {

Buffer::Buffer(uint64_t cells, unsigned width, unsigned lanes)
    : readable(cells), writable(cells), cells(cells), width(width),
      lanes(lanes) {
  data = std::make_unique_for_overwrite<uint8_t[]>(cells * cellBytes());
  shadow = std::make_unique_for_overwrite<uint32_t[]>(cells * shadowWords());
  clear();
}

uint64_t Buffer::bytesFor(uint64_t cells, unsigned width, unsigned lanes) {
  uint64_t each = storageBytes(width) * lanes + (lanes == 1 ? 4 : 8);
  return llvm::SaturatingMultiplyAdd<uint64_t>(cells, each, sizeof(Buffer));
}

void Buffer::clear() {
  std::memset(data.get(), 0, cells * cellBytes());
  std::fill_n(shadow.get(), cells * shadowWords(), neverWritten);
}

void Buffer::fill(unsigned lane, const Tensor &tensor) {
  if (!tensor.isFullyWritten())
    return;
  const uint8_t *from = tensor.bytes().data();
  size_t stride = tensor.stride();
  // A constant size lets each copy be a single move.
  auto spread = [&](auto size) {
    for (uint64_t cell = 0; cell < cells; ++cell)
      std::memcpy(&data[(cell * lanes + lane) * size], from + cell * size,
                  size);
  };
  if (stride == 1)
    spread(std::integral_constant<size_t, 1>());
  else if (stride == 4)
    spread(std::integral_constant<size_t, 4>());
  else
    spread(stride);
  if (lane == 0)
    std::fill_n(shadow.get(), cells * shadowWords(), 0);
}

Buffer *Heap::allocate(uint64_t cells, unsigned width, unsigned lanes) {
  used += Buffer::bytesFor(cells, width, lanes);
  return buffers.emplace_back(std::make_unique<Buffer>(cells, width, lanes))
      .get();
}

void Heap::sweep() {
  std::erase_if(buffers, [&](const std::unique_ptr<Buffer> &buffer) {
    if (std::exchange(buffer->isReached, false))
      return false;
    used -= Buffer::bytesFor(buffer->cells, buffer->width, buffer->lanes);
    return true;
  });
  surviving = used;
}

} // namespace bittrue::interp
