// Runs the ops of semantics/Integer.h on registers.
#include "interp/machine/Handlers.h"
#include "interp/machine/Partials.h"

namespace bittrue::interp {
namespace {

/// The Poison of `Op(a, b)` on uniform registers, where one of them has some.
template <class Op, class W>
Poison poisonOfOp(const Instr &instr, Frame frame, Machine &machine) {
  const Width<W> w(instr.width);
  Poison ofA = frame[instr.a], ofB = frame[instr.b];
  auto a = readPartial<W>(machine, frame, instr.a, w.bits);
  auto b = readPartial<W>(machine, frame, instr.b, w.bits);
  if (!a || !b)
    return merge<1>(machine, ofA, ofB);
  if constexpr (requires { Op::poisons(a->bits, b->bits, w); })
    if (Op::poisons(a->bits, b->greatest(), w))
      return ofB ? machine.whole(ofB) : instr.site;
  W unknown = semantics::unknownIn<Op>(*a, *b, w);
  Poison origin = !ofB || (a->unknown & unknown) != 0 ? ofA : ofB;
  if constexpr (std::is_same_v<W, uint64_t>)
    unknown = instr.recast(unknown);
  return withUnknownBits(machine, origin, unknown);
}

/// Whether the machine goes on after an op that may trap, where an operand has
/// poison.
template <class Op, class W, unsigned L>
bool survivesPoison(const Instr &instr, Frame frame, Machine &machine) {
  const Width<W> w(instr.width);
  auto [worstA, worstB] = Op::worst(w);
  auto operand = [&](uint32_t at, unsigned lane, const W &worst) {
    bool isPoison = L > 1 ? frame[at] >> lane & 1 : frame[at] != 0;
    return isPoison ? worst : read<W>(frame, at, lane, w.bits);
  };
  Lanes trapped = lanesWhere(lanesFor<L>(machine), [&](unsigned lane) {
    return bool(Op::traps(operand(instr.a, lane, worstA),
                          operand(instr.b, lane, worstB), w));
  });
  if (L > 1 || !trapped)
    return machine.drop(trapped);
  if (frame[instr.b])
    return machine.failOnPoison(instr.site, frame[instr.b], Op::uses.second);
  // Some operands trap whatever the first is.
  if (semantics::Trap trap =
          Op::traps(W(worstA ^ 1), operand(instr.b, 0, worstB), w))
    return machine.fail(instr.site, trap.rule, trap.message);
  return machine.failOnPoison(instr.site, frame[instr.a], Op::uses.first);
}

/// What is left to do where an operand has poison.
template <class Op, class W, unsigned L>
bool meetPoison(const Instr &instr, Frame frame, Machine &machine) {
  if constexpr (requires { Op::uses; })
    if (!survivesPoison<Op, W, L>(instr, frame, machine))
      return false;
  using Plain = std::conditional_t<sizeof(W) == 8, uint64_t, BigInt>;
  if constexpr (L == 1)
    frame[instr.result] = poisonOfOp<Op, Plain>(instr, frame, machine);
  return true;
}

template <class Op>
struct Binary {
  template <class W, unsigned L>
  static Detour run(const Instr &instr, Frame frame, Machine &machine) {
    const Width<W> w(instr.width);
    unsigned count = lanesFor<L, W>(machine);
    auto a = [=, at = instr.a, bits = w.bits](size_t lane) {
      return read<W>(frame, at, lane, bits);
    };
    auto b = [=, at = instr.b, bits = w.bits](size_t lane) {
      return read<W>(frame, at, lane, bits);
    };
    Poison given = frame[instr.a] | frame[instr.b], poison = given;

    if constexpr (requires { Op::traps(a(0), b(0), w); }) {
      Lanes trapped = lanesWhere(count, [&](size_t lane) {
        return bool(Op::traps(a(lane), b(lane), w));
      });
      if (L > 1 && !machine.drop(trapped))
        return false;
      if (L == 1 && trapped && !given) {
        semantics::Trap trap = Op::traps(a(0), b(0), w);
        return machine.fail(instr.site, trap.rule, trap.message);
      }
    }
    if constexpr (requires { Op::poisons(a(0), b(0), w); }) {
      Lanes made = lanesWhere(
          count, [&](size_t lane) { return Op::poisons(a(lane), b(lane), w); });
      poison |= poisonIn<L>(made, instr);
    }

    const Recast recast = instr.recast;
    // Before AVX-512, a product of whole words takes three of halves.
    if constexpr (L > 1 && std::is_same_v<W, uint64_t> &&
                  std::is_same_v<Op, semantics::Mul>)
      if (w.bits <= 32) {
        eachLane<L>([&, to = instr.result](size_t lane) {
          write(
              frame, to, lane,
              recast(Op::apply(W{uint32_t(a(lane))}, W{uint32_t(b(lane))}, w)));
        });
        frame[instr.result] = poison;
        return true;
      }
    eachLane<L>(count, [&, to = instr.result](size_t lane) {
      if constexpr (std::is_base_of_v<semantics::Comparison, Op>)
        write<uint64_t>(frame, to, lane, Op::apply(a(lane), b(lane), w));
      else if constexpr (std::is_same_v<W, uint64_t>)
        write(frame, to, lane, recast(applyIfDefined(a(lane), b(lane), w)));
      else
        write<W>(frame, to, lane, applyIfDefined(a(lane), b(lane), w), w.bits);
    });
    frame[instr.result] = poison;
    if constexpr (L == 1 || requires { Op::uses; })
      if (given)
        return Detour(coldStep<meetPoison<Op, W, L>>);
    return true;
  }

  template <class W>
  static W applyIfDefined(const W &a, const W &b, const Width<W> &w) {
    if constexpr (requires { Op::traps(a, b, w); })
      // A lane that is masked off may hold anything.
      if (a > w.ones || b > w.ones || Op::traps(a, b, w))
        return 0;
    if constexpr (requires { Op::poisons(a, b, w); })
      if (Op::poisons(a, b, w))
        return 0;
    return Op::apply(a, b, w);
  }
};

} // namespace

template <class Op>
Handler handlers::integer(unsigned width, bool isVarying) {
  if constexpr (std::is_base_of_v<semantics::Slow, Op>)
    return byWord<Binary<Op>>(width, isVarying);
  else
    return byWords<Binary<Op>>(width, isVarying);
}

using namespace semantics;
template Handler handlers::integer<Add>(unsigned, bool);
template Handler handlers::integer<Sub>(unsigned, bool);
template Handler handlers::integer<Mul>(unsigned, bool);
template Handler handlers::integer<And>(unsigned, bool);
template Handler handlers::integer<Or>(unsigned, bool);
template Handler handlers::integer<Xor>(unsigned, bool);
template Handler handlers::integer<MinU>(unsigned, bool);
template Handler handlers::integer<MaxU>(unsigned, bool);
template Handler handlers::integer<MinS>(unsigned, bool);
template Handler handlers::integer<MaxS>(unsigned, bool);
template Handler handlers::integer<Equal>(unsigned, bool);
template Handler handlers::integer<NotEqual>(unsigned, bool);
template Handler handlers::integer<LessU>(unsigned, bool);
template Handler handlers::integer<LessS>(unsigned, bool);
template Handler handlers::integer<AtMostU>(unsigned, bool);
template Handler handlers::integer<AtMostS>(unsigned, bool);
template Handler handlers::integer<Shl>(unsigned, bool);
template Handler handlers::integer<ShrU>(unsigned, bool);
template Handler handlers::integer<ShrS>(unsigned, bool);
template Handler handlers::integer<DivU>(unsigned, bool);
template Handler handlers::integer<RemU>(unsigned, bool);
template Handler handlers::integer<CeilDivU>(unsigned, bool);
template Handler handlers::integer<DivS>(unsigned, bool);
template Handler handlers::integer<CeilDivS>(unsigned, bool);
template Handler handlers::integer<FloorDivS>(unsigned, bool);
template Handler handlers::integer<RemS>(unsigned, bool);
template Handler handlers::integer<Power>(unsigned, bool);
template Handler handlers::integer<Abs>(unsigned, bool);
template Handler handlers::integer<LeadingZeros>(unsigned, bool);
template Handler handlers::integer<TrailingZeros>(unsigned, bool);
template Handler handlers::integer<CountOnes>(unsigned, bool);
template Handler handlers::integer<ReverseBits>(unsigned, bool);

} // namespace bittrue::interp
