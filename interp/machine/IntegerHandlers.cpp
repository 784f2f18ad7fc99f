// Runs the ops of semantics/Integer.h on registers.
#include "interp/machine/Handlers.h"
#include "interp/machine/Step.h"
#include "interp/semantics/Integer.h"

namespace bittrue::interp {
namespace {

template <class Op>
struct Binary {
  template <class W, unsigned L>
  static bool run(const Instr &instr, Frame frame, Machine &machine) {
    const Width<W> w(instr.width);
    unsigned count = lanesFor<L, W>(machine);
    auto a = [=, at = instr.a, bits = w.bits](size_t lane) {
      return read<W>(frame, at, lane, bits);
    };
    auto b = [=, at = instr.b, bits = w.bits](size_t lane) {
      return read<W>(frame, at, lane, bits);
    };
    Poison poison = merge<L>(machine, frame[instr.a], frame[instr.b]);

    if constexpr (requires { Op::traps(a(0), b(0), w); }) {
      Lanes trapped = lanesWhere(count, [&](size_t lane) {
        return bool(Op::traps(a(lane), b(lane), w));
      });
      if (L > 1 && !machine.drop(trapped | frame[instr.b]))
        return false;
      if (L == 1 && frame[instr.b])
        return machine.failOnPoison(instr.site, frame[instr.b], "a divisor");
      if (L == 1 && trapped) {
        semantics::Trap trap = Op::traps(a(0), b(0), w);
        return machine.fail(instr.site, trap.rule, trap.message);
      }
    }
    if constexpr (requires { Op::poisons(a(0), b(0), w); }) {
      Lanes made = lanesWhere(
          count, [&](size_t lane) { return Op::poisons(a(lane), b(lane), w); });
      poison = merge<L>(machine, poison, poisonIn<L>(made, instr));
    }

    const Recast recast = instr.recast;
    eachLane<L>(count, [&, to = instr.result](size_t lane) {
      if constexpr (std::is_base_of_v<semantics::Comparison, Op>)
        write<uint64_t>(frame, to, lane, Op::apply(a(lane), b(lane), w));
      else if constexpr (std::is_same_v<W, uint64_t>)
        write(frame, to, lane, recast(applyIfDefined(a(lane), b(lane), w)));
      else
        write<W>(frame, to, lane, applyIfDefined(a(lane), b(lane), w), w.bits);
    });
    frame[instr.result] = poison;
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
