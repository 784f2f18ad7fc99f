// The arithmetic of indices that must not overflow.
#include "interp/machine/Guards.h"
#include "interp/machine/Step.h"

namespace bittrue::interp {
namespace {

template <bool IsProduct>
struct ExactIndex {
  template <unsigned L>
  static void run(const Instr &instr, Frame frame, Machine &machine) {
    Poison poison =
        merge<L>(machine, merge<L>(machine, frame[instr.a], frame[instr.b]),
                 frame[instr.c]);
    Lanes overflows = lanesWhere(lanesFor<L>(machine), [&](size_t lane) {
      auto times = [&](int64_t factor, uint32_t reg) -> UInt128 {
        return static_cast<__int128>(factor) * readIndex(frame, reg, lane);
      };
      // Three products cannot wrap so far as to seem small again.
      auto exact = static_cast<__int128>(
          IsProduct
              ? times(readIndex(frame, instr.a, lane), instr.b)
              : instr.k[0] + times(instr.k[1], instr.a) +
                    times(instr.k[2], instr.b) + times(instr.k[3], instr.c));
      write(frame, instr.result, lane, static_cast<int64_t>(exact));
      return exact != llvm::SignExtend64(exact, instr.width);
    });
    frame[instr.result] =
        merge<L>(machine, poison, poisonIn<L>(overflows, instr));
  }
};

} // namespace

Handler handlers::exactSum(bool isVarying) {
  return byLanes<ExactIndex<false>>(isVarying);
}
Handler handlers::exactProduct(bool isVarying) {
  return byLanes<ExactIndex<true>>(isVarying);
}

} // namespace bittrue::interp
