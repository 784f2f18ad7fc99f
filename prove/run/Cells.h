// The bits of a store, by their place in bytes. A store of width 8 holds wider
// values as pieces: each cell has the whole symbol, and which byte of it it is.
// So what is read back as it was written costs no arithmetic.
#pragma once

#include "prove/run/Paths.h"
#include "prove/run/Values.h"

namespace bittrue::prove {

/// The bytes must be within the store.
Value readBits(Values &values, const Store &store, uint64_t offset,
               unsigned width);
void writeBits(Values &values, Paths &paths, Store &store, uint64_t offset,
               unsigned width, const Value &value);

/// Merges the first of the changes, which is to a store of bytes, with those
/// that belong to the same value. Gives how many those are.
size_t mergeBytes(Values &values, const Sum &condition,
                  llvm::MutableArrayRef<Paths::Change> changes);

} // namespace bittrue::prove
