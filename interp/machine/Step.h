// What handlers are made of: access to registers, and the wrappers that turn a
// function of one instruction into a Handler.
#pragma once

#include "interp/machine/Machine.h"
#include "interp/semantics/Words.h"

#include <cstring>

namespace bittrue::interp {

/// One lane of the register at `offset`.
template <class W>
W read(const uint64_t *frame, uint32_t offset, unsigned lane = 0,
       unsigned width = 0) {
  W value;
  if constexpr (std::is_same_v<W, BigInt>) {
    unsigned words = wordsOf(width);
    value.backend().resize(words, words);
    std::memcpy(value.backend().limbs(), frame + offset + 1 + lane * words,
                words * 8);
    value.backend().normalize();
  } else {
    std::memcpy(static_cast<void *>(&value),
                frame + offset + 1 + lane * (sizeof(W) / 8), sizeof(W));
  }
  return value;
}

template <class W>
void write(Frame frame, uint32_t offset, unsigned lane, const W &value,
           unsigned width = 0) {
  if constexpr (std::is_same_v<W, BigInt>) {
    unsigned words = wordsOf(width), used = value.backend().size();
    uint64_t *to = frame + offset + 1 + lane * words;
    std::fill(std::copy_n(value.backend().limbs(), used, to), to + words, 0);
  } else {
    std::memcpy(frame + offset + 1 + lane * (sizeof(W) / 8), &value, sizeof(W));
  }
}

inline int64_t readIndex(Frame frame, uint32_t offset, unsigned lane = 0) {
  return read<int64_t>(frame, offset, lane);
}
inline Buffer *readBuffer(Frame frame, uint32_t offset) {
  return std::bit_cast<Buffer *>(frame[offset + 1]);
}
inline void writeBuffer(Frame frame, uint32_t offset, Buffer *buffer) {
  frame[offset + 1] = std::bit_cast<uint64_t>(buffer);
}

/// How many of L lanes to compute on values of type W. Vectors do all of them
/// for the price of a few; anything else does only those that are in use.
template <unsigned L, class W = void>
[[gnu::always_inline]] inline unsigned lanesFor(const Machine &machine) {
  return L == 1 || std::is_same_v<W, uint64_t> ? L : machine.lanesInUse;
}

/// Calls `body` for each of the lanes, which must not depend on one another.
template <unsigned L>
[[gnu::always_inline]] inline void eachLane(size_t count, auto body) {
  if constexpr (L == 1) {
    body(0);
  } else {
#pragma clang loop vectorize(assume_safety)
    for (size_t lane = 0; lane < count; ++lane) [[clang::always_inline]]
      body(lane);
  }
}
template <unsigned L>
[[gnu::always_inline]] inline void eachLane(auto body) {
  eachLane<L>(L, body);
}

/// The lanes for which `holds`.
[[gnu::always_inline]] inline Lanes lanesWhere(unsigned count, auto holds) {
  Lanes lanes = 0;
  for (unsigned lane = 0; lane < count; ++lane)
    lanes |= Lanes{holds(lane)} << lane;
  return lanes;
}

inline void eachOf(Lanes lanes, auto body) {
  for (; lanes; lanes &= lanes - 1)
    body(std::countr_zero(lanes));
}

/// The Poison of a value that is computed from values with `a` and `b`.
template <unsigned L>
Poison merge(const Machine &machine, uint64_t a, uint64_t b) {
  if (L > 1 || (a | b) == 0) [[likely]]
    return a | b;
  return machine.whole(a ? a : b);
}

/// The Poison that an instruction makes in `lanes`.
template <unsigned L>
Poison poisonIn(Lanes lanes, const Instr &instr) {
  return L > 1 ? lanes : lanes ? instr.site : 0;
}

/// How a body goes on if it may hand its instruction to a second handler. That
/// keeps calls, and so the saving of registers, out of the first.
struct Detour {
  Detour(bool goesOn) : through(goesOn ? nullptr : halt) {}
  explicit Detour(Handler through) : through(through) {}

  /// Null to go on with the next instruction.
  Handler through;

private:
  static void halt(const Instr *, Frame, Machine &) {}
};

/// Runs `Body` and gives the next instruction, or null to stop. A body returns
/// nothing, whether to go on, or the next instruction itself.
template <auto Body>
[[gnu::always_inline]] inline const Instr *
advance(const Instr *instr, Frame &frame, Machine &machine) {
  using Result = decltype(Body(*instr, frame, machine));
  if constexpr (std::is_void_v<Result>) {
    [[clang::always_inline]] Body(*instr, frame, machine);
    return instr + 1;
  } else if constexpr (std::is_same_v<Result, bool>) {
    [[clang::always_inline]] return Body(*instr, frame, machine) ? instr + 1
                                                                 : nullptr;
  } else {
    [[clang::always_inline]] return Body(*instr, frame, machine);
  }
}

#define BITTRUE_STEP(name, ...)                                                \
  template <auto Body>                                                         \
  __VA_ARGS__ void name(const Instr *instr, Frame frame, Machine &machine) {   \
    if constexpr (std::is_same_v<decltype(Body(*instr, frame, machine)),       \
                                 Detour>) {                                    \
      Handler through = nullptr;                                               \
      [[clang::always_inline]] through = Body(*instr, frame, machine).through; \
      if (through) [[unlikely]]                                                \
        [[clang::musttail]] return through(instr, frame, machine);             \
      [[clang::musttail]] return instr[1].run(instr + 1, frame, machine);      \
    } else if (const Instr *next = advance<Body>(instr, frame, machine)) {     \
      [[clang::musttail]] return next->run(next, frame, machine);              \
    }                                                                          \
  }

BITTRUE_STEP(step)
BITTRUE_STEP(coldStep, [[gnu::cold, gnu::noinline]])
#ifdef __x86_64__
BITTRUE_STEP(stepAvx2, [[gnu::target("avx2,bmi2")]])
BITTRUE_STEP(stepAvx512,
             [[gnu::target("avx512f,avx512dq,avx512vl,avx512bw,bmi2")]])
#endif
#undef BITTRUE_STEP

/// `step` for the widest vectors that this processor has.
template <auto Body>
Handler vectorStep() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw"))
    return stepAvx512<Body>;
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"))
    return stepAvx2<Body>;
#endif
  return step<Body>;
}

/// The handler for `Family::run<L>`.
template <class Family>
Handler byLanes(bool isVarying) {
  return isVarying ? vectorStep<Family::template run<laneCount>>()
                   : step<Family::template run<1>>;
}

/// The handler for `Family::run<W, L>`, with the word that holds `width`.
template <class Family>
Handler byWord(unsigned width, bool isVarying) {
  if (width <= 64)
    return isVarying ? vectorStep<Family::template run<uint64_t, laneCount>>()
                     : step<Family::template run<uint64_t, 1>>;
  if (width <= 128)
    return isVarying ? step<Family::template run<UInt128, laneCount>>
                     : step<Family::template run<UInt128, 1>>;
  return isVarying ? step<Family::template run<BigInt, laneCount>>
                   : step<Family::template run<BigInt, 1>>;
}

/// The same, on Words where they hold `width`.
template <class Family, unsigned N = 4>
Handler byWords(unsigned width, bool isVarying) {
  if (wordsOf(width) == N)
    return isVarying ? step<Family::template run<Words<N>, laneCount>>
                     : step<Family::template run<Words<N>, 1>>;
  if constexpr (N < mostWords)
    return byWords<Family, N + 2>(width, isVarying);
  return byWord<Family>(width, isVarying);
}

} // namespace bittrue::interp
