// The unknown bits of each op's result, against trying every value of the
// operands' unknown bits.
#include "interp/semantics/Partial.h"

#include <gtest/gtest.h>

namespace bittrue::semantics {
namespace {

/// The bits of the result that take both values; none if it may be poison.
template <class Op>
std::optional<uint64_t> changingBits(Partial<uint64_t> a, Partial<uint64_t> b,
                                     const Width<uint64_t> &w) {
  uint64_t some = 0, all = w.ones;
  for (uint64_t x = 0; x <= w.ones; ++x)
    for (uint64_t y = 0; y <= w.ones; ++y) {
      if ((x | a.unknown) != a.greatest() || (y | b.unknown) != b.greatest())
        continue;
      if constexpr (std::is_base_of_v<Shift, Op>)
        if (Op::poisons(x, y, w))
          return std::nullopt;
      some |= Op::apply(x, y, w);
      all &= Op::apply(x, y, w);
    }
  return some ^ all;
}

/// No bit that changes is called known. Where `isExact` holds of the operands,
/// no other is called unknown.
template <class Op>
void tryAllOperands(auto isExact) {
  const Width<uint64_t> w(4);
  std::vector<Partial<uint64_t>> operands;
  for (uint64_t unknown = 0; unknown <= w.ones; ++unknown)
    for (uint64_t bits = 0; bits <= w.ones; ++bits)
      if (!(bits & unknown))
        operands.push_back({bits | (unknown & 6), unknown});
  for (auto a : operands)
    for (auto b : operands) {
      std::optional<uint64_t> changing = changingBits<Op>(a, b, w);
      if (!changing || !(a.unknown | b.unknown))
        continue;
      uint64_t unknown = unknownIn<Op>(a, b, w);
      ASSERT_EQ(isExact(b) ? unknown : unknown & *changing, *changing)
          << a.bits << " but for " << a.unknown << ", and " << b.bits
          << " but for " << b.unknown;
      ASSERT_EQ(unknownIn<Op>(Partial<BigInt>{a.bits, a.unknown},
                              Partial<BigInt>{b.bits, b.unknown},
                              Width<BigInt>(w.bits)),
                unknown);
    }
}

template <class... Ops>
void tryOps(auto isExact) {
  (tryAllOperands<Ops>(isExact), ...);
}

TEST(Partial, LogicSumsAndComparisonsAreExact) {
  tryOps<And, Or, Xor, Add, Sub, Equal, NotEqual, LessU, LessS, AtMostU,
         AtMostS>([](auto) { return true; });
}

TEST(Partial, ShiftsByKnownAmountsAreExact) {
  tryOps<Shl, ShrU, ShrS>([](auto b) { return b.unknown == 0; });
}

TEST(Partial, ProductsWithZeroAndPowersOfTwoAreExact) {
  tryOps<Mul>(
      [](auto b) { return b.unknown == 0 && std::popcount(b.bits) <= 1; });
}

} // namespace
} // namespace bittrue::semantics
