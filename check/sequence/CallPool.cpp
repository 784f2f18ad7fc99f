#include "check/sequence/CallPool.h"

#include "data/Float.h"

#include "llvm/ADT/STLExtras.h"

#include <bit>
#include <cmath>

namespace bittrue {

void CallPool::offer(const Trial &trial, bool isDefined) {
  auto &[kept, offered, bytes] = samples[isDefined];
  ++offered;
  if (kept.size() < 1 << 16 && bytes < 8 << 20) {
    kept.push_back(trial);
    for (const Tensor &argument : trial)
      bytes += argument.bytes().size();
  } else if (uint64_t place = random() % offered; place < kept.size()) {
    kept[place] = trial;
  }
}

uint64_t CallPool::meanBytes() const {
  return samples[1].bytes / samples[1].kept.size();
}

static bool hasModerateFloats(const Trial &trial) {
  for (const Tensor &argument : trial)
    for (size_t cell = 0; argument.type().isFloat() && cell < argument.size();
         ++cell)
      if (!(std::abs(floatValue(argument.word(cell), argument.type())) <= 1024))
        return false;
  return true;
}

Sequence CallPool::draw(uint64_t length, Style style) {
  Sequence calls;
  if (style.from) {
    // A prime above the size of the pool.
    constexpr uint64_t stride = 1'000'003;
    while (calls.size() < length)
      calls.push_back(
          defined()[(*style.from + calls.size()) * stride % defined().size()]);
    return calls;
  }

  std::vector<const Trial *> all;
  for (const Trial &trial : defined())
    if (!style.isModerate || hasModerateFloats(trial))
      all.push_back(&trial);
  if (all.empty())
    llvm::append_range(all, llvm::make_pointer_range(defined()));
  auto oneOf = [&](const auto &list) -> auto & {
    return list[random() % list.size()];
  };

  while (calls.size() < length) {
    const Trial &first =
        style.takesUndefined && hasUndefined() && random() % 3 == 0
            ? oneOf(samples[0].kept)
            : *oneOf(all);
    calls.push_back(first);
    if (!style.holds || first.empty())
      continue;
    size_t held = random() % first.size();
    std::vector<const Trial *> alike = {&first};
    for (const Trial *other : all)
      if ((*other)[held] == first[held])
        alike.push_back(other);
    uint64_t stretch = uint64_t{1} << random() % std::bit_width(length / 2 | 1);
    for (; stretch && calls.size() < length; --stretch)
      calls.push_back(*oneOf(alike));
  }
  return calls;
}

} // namespace bittrue
