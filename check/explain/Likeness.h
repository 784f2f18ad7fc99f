// What tells that a value of one program's run stands for one of another's.
#pragma once

#include "interp/observe/Lineage.h"

#include "llvm/ADT/DenseSet.h"

namespace bittrue {

class Likenesses {
public:
  using Id = Lineage::Id;

  /// Hashes. A small input is mostly zeros, so the number alone says little.
  struct Likeness {
    /// Of the inputs that it comes from, each as often as it is used. Any order
    /// of a sum has the same.
    uint64_t inputs = 0;
    /// The least and the greatest of those, which stay however it is computed.
    uint32_t least = ~uint32_t{0}, greatest = 0;
    /// Of the arithmetic that leads to it, on whichever cells and constants.
    uint64_t shape = 0;

    bool hasSameRange(const Likeness &other) const {
      return least == other.least && greatest == other.greatest;
    }
  };

  explicit Likenesses(const Lineage &lineage);

  const Likeness &operator[](Id id) const { return all[id]; }
  /// The same for the same number from the same inputs.
  uint64_t keyOf(Id id) const;
  bool has(uint64_t key) const { return keys.contains(key); }
  /// A value that this run computes just as `other` computes `id`; else 0.
  Id twinOf(const Likenesses &other, Id id) const {
    return twins.lookup(other.exactKeyOf(id));
  }
  /// A wider type may hold it with either sign.
  bool isSameNumber(Id id, const Likenesses &other, Id others) const;

  const Lineage &lineage;

private:
  uint64_t numberOf(Id id) const;
  uint64_t exactKeyOf(Id id) const;

  std::vector<Likeness> all;
  llvm::DenseSet<uint64_t> keys;
  llvm::DenseMap<uint64_t, Id> twins;
};

} // namespace bittrue
