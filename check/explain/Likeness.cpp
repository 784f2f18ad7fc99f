#include "check/explain/Likeness.h"

#include "llvm/ADT/StableHashing.h"

namespace bittrue {

/// The top bit stays clear, since the tables keep two such keys for themselves.
static uint64_t mixed(auto... parts) {
  return llvm::stable_hash_combine({static_cast<uint64_t>(parts)...}) >> 1;
}

Likenesses::Likenesses(const Lineage &lineage)
    : lineage(lineage), all(lineage.values.size()) {
  for (auto [id, value, own] : llvm::enumerate(lineage.values, all)) {
    for (Id source : value.sources) {
      own.inputs += all[source].inputs;
      own.least = std::min(own.least, all[source].least);
      own.greatest = std::max(own.greatest, all[source].greatest);
      own.shape += all[source].shape;
    }
    if (value.kind == Lineage::Value::Argument) {
      own.inputs = mixed(value.what);
      own.least = own.greatest = own.inputs;
    }
    if (value.kind == Lineage::Value::Computed) {
      own.shape = mixed(own.shape, value.what);
      if (value.hasInput)
        twins.try_emplace(exactKeyOf(id), id);
    }
    if (value.hasInput && !value.isMove())
      keys.insert(keyOf(id));
  }
}

uint64_t Likenesses::numberOf(Id id) const {
  const Lineage::Value &value = lineage[id];
  if (value.isPoison)
    return mixed(0);
  if (value.width <= 64)
    return llvm::SignExtend64(value.lowBits, value.width);
  BigInt number = lineage.bitsOf(id);
  if (bit_test(number, value.width - 1))
    number -= BigInt(1) << value.width;
  return number == static_cast<int64_t>(value.lowBits) ? value.lowBits
                                                       : hash_value(number);
}

uint64_t Likenesses::keyOf(Id id) const {
  return mixed(numberOf(id), all[id].least, all[id].greatest);
}

uint64_t Likenesses::exactKeyOf(Id id) const {
  return mixed(numberOf(id), all[id].inputs, lineage[id].what);
}

bool Likenesses::isSameNumber(Id id, const Likenesses &other, Id others) const {
  return numberOf(id) == other.numberOf(others) ||
         (!lineage[id].isPoison && !other.lineage[others].isPoison &&
          lineage.bitsOf(id) == other.lineage.bitsOf(others));
}

} // namespace bittrue
