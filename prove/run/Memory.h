// Buffers, and loads and stores at places that the data may decide.
#pragma once

#include "prove/run/Run.h"

namespace bittrue::prove {

Array arrayOf(Values &values, const Tensor &tensor);

/// Of cells that were never written. Null, after giving up, if it is too large.
StoreRef newBuffer(Run &run, uint64_t cells, unsigned width, uint32_t site);
StoreRef newBuffer(Run &run, Array contents);

/// Each of these says whether the path goes on.
bool requireAlive(Run &run, const Store &store, uint32_t site);
bool requireWritable(Run &run, const Store &store, uint32_t site);

/// The offset counts bytes. A load gives the value as a register holds it.
std::optional<Value> loadAt(Run &run, Store &store, const Sum &offset,
                            unsigned width, uint32_t site);
bool storeAt(Run &run, Store &store, const Sum &offset, unsigned width,
             const Value &value, uint32_t site);

/// A Layout with its registers read.
struct Window {
  StoreRef store;
  unsigned width;
  Shape shape;
  /// Of each cell in row-major order, in bytes.
  std::vector<uint64_t> offsets;
};
/// The registers must be fixed.
std::optional<Window> windowOf(Run &run, const interp::Layout &layout,
                               uint32_t site);
/// Fixes them.
bool areFixed(Run &run, const interp::Layout &layout, uint32_t site);
/// The cells as they are, also where the buffer is one of several.
std::optional<Array> readArray(Run &run, const interp::Layout &layout,
                               uint32_t site);

} // namespace bittrue::prove
