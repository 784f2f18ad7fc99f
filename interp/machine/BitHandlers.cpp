// The handlers that move bits without computing on them: constants, copies,
// changes of width, selects and slices.
#include "interp/machine/Handlers.h"
#include "interp/machine/Partials.h"

namespace bittrue::interp {
namespace {

void loadConstant(const Instr &instr, Frame frame, Machine &machine) {
  frame[instr.result] = instr.site;
  llvm::copy(machine.program.constants[instr.k[0]], frame + instr.result + 1);
}

struct Broadcast {
  template <class W, unsigned L>
  static void run(const Instr &instr, Frame frame, Machine &machine) {
    W value = read<W>(frame, instr.a, 0, instr.width);
    frame[instr.result] = frame[instr.a] ? ~Lanes{0} : 0;
    eachLane<L>(lanesFor<L, W>(machine),
                [&, to = instr.result, width = instr.width](size_t lane) {
                  write(frame, to, lane, value, width);
                });
  }
};

struct Move {
  template <class W, unsigned L>
  static void run(const Instr &instr, Frame frame, Machine &machine) {
    Lanes lanes = L > 1 ? machine.writable() : ~Lanes{0};
    auto [to, from, width] = std::tuple(instr.result, instr.a, instr.width);
    frame[to] = (frame[from] & lanes) | (frame[to] & ~lanes);
    eachLane<L>(lanesFor<L, W>(machine), [&](size_t lane) {
      if (lanes >> lane & 1)
        write(frame, to, lane, read<W>(frame, from, lane, width), width);
    });
  }
};

bool agreeOnValue(const Instr &instr, Frame frame, Machine &machine) {
  if (!machine.drop(frame[instr.a]))
    return false;
  unsigned words = wordsOf(instr.width);
  const uint64_t *values = frame + instr.a + 1;
  const uint64_t *first = values + std::countr_zero(machine.active) * words;
  frame[instr.result] = 0;
  std::copy_n(first, words, frame + instr.result + 1);
  return machine.drop(lanesWhere(machine.lanesInUse, [&](size_t lane) {
    return !std::equal(first, first + words, values + lane * words);
  }));
}

struct ResizeWord {
  template <unsigned L>
  static Detour run(const Instr &instr, Frame frame, Machine &) {
    const Recast recast = instr.recast;
    eachLane<L>([&, to = instr.result, from = instr.a](size_t lane) {
      write(frame, to, lane, recast(read<uint64_t>(frame, from, lane)));
    });
    return endWith<poisonOfResize, L>(frame[instr.a], instr, frame);
  }
};

struct ResizeWords {
  template <unsigned L>
  static Detour run(const Instr &instr, Frame frame, Machine &machine) {
    unsigned from = instr.k[0], to = instr.width;
    unsigned topWord = (from - 1) / 64, topBit = (from - 1) % 64;
    for (unsigned lane = 0, count = lanesFor<L>(machine); lane < count;
         ++lane) {
      const uint64_t *in = frame + instr.a + 1 + lane * wordsOf(from);
      uint64_t *out = frame + instr.result + 1 + lane * wordsOf(to);
      uint64_t fill = instr.k[1] && in[topWord] >> topBit ? ~uint64_t{0} : 0;
      for (unsigned word = 0; word < wordsOf(to); ++word) {
        uint64_t value = word < topWord    ? in[word]
                         : word == topWord ? in[word] | fill << topBit
                                           : fill;
        int kept = std::clamp(static_cast<int>(to - 64 * word), 0, 64);
        out[word] = value & llvm::maskTrailingOnes<uint64_t>(kept);
      }
    }
    return endWith<poisonOfResize, L>(frame[instr.a], instr, frame);
  }
};

struct Select {
  template <class W, unsigned L>
  static Detour run(const Instr &instr, Frame frame, Machine &machine) {
    auto holds = [&, a = instr.a](size_t lane) {
      return read<uint64_t>(frame, a, lane) != 0;
    };
    Poison condition = frame[instr.a], b = frame[instr.b], c = frame[instr.c];
    Poison poison = condition | b | c;
    if (L > 1 && poison) {
      Lanes taken = lanesWhere(L, holds);
      poison = condition | (b & taken) | (c & ~taken);
    }
    eachLane<L>(lanesFor<L, W>(machine), [&, copy = instr](size_t lane) {
      W ifTrue = read<W>(frame, copy.b, lane, copy.width);
      W ifFalse = read<W>(frame, copy.c, lane, copy.width);
      write(frame, copy.result, lane, holds(lane) ? ifTrue : ifFalse,
            copy.width);
    });
    return endWith<poisonOfSelect, L>(poison, instr, frame);
  }
};

struct PoisonIf {
  template <unsigned L>
  static void run(const Instr &instr, Frame frame, Machine &machine) {
    Lanes made = lanesWhere(L, [&](size_t lane) {
      return read<uint64_t>(frame, instr.b, lane) != 0;
    });
    Poison added = merge<L>(machine, frame[instr.b], poisonIn<L>(made, instr));
    frame[instr.result] =
        added ? merge<L>(machine, frame[instr.a], added) : frame[instr.a];
    std::copy_n(frame + instr.a + 1, L * wordsOf(instr.width),
                frame + instr.result + 1);
  }
};

void sumTerms(const Instr &instr, Frame frame, Machine &machine) {
  auto term = [&](int which, uint32_t offset) {
    return instr.k[which] * read<uint64_t>(frame, offset);
  };
  write(frame, instr.result, 0,
        instr.k[0] + term(1, instr.a) + term(2, instr.b) + term(3, instr.c));
  frame[instr.result] =
      merge<1>(machine, frame[instr.a],
               frame[instr.b] ? frame[instr.b] : frame[instr.c]);
}

/// The bits c down to b that an instruction names in one lane.
template <class W>
struct Slice {
  Slice(const Instr &instr, Frame frame, unsigned lane, const Width<W> &w)
      : low(read<uint64_t>(frame, instr.b, lane)) {
    auto high = read<uint64_t>(frame, instr.c, lane);
    if (low <= high && high < w.bits)
      mask = w.ones >> (w.bits - 1 - high + low) << low;
    else
      low = 0;
  }
  bool isValid() const { return mask != 0; }

  uint64_t low;
  W mask = 0;
};

/// The Poison of a valid slice of a number that has some.
[[gnu::cold, gnu::noinline]] Poison
poisonOfExtract(const Instr &instr, Frame frame, Machine &machine) {
  Poison source = frame[instr.a];
  std::optional<BigInt> unknown = unknownBits(machine, source);
  if (!unknown)
    return source;
  Slice slice(instr, frame, 0, Width<BigInt>(instr.width));
  return withUnknownBits(machine, source, (*unknown & slice.mask) >> slice.low);
}

/// The Poison after a write to a valid slice. The bits inside and outside it
/// have nothing to do with one another, whatever kind of poison either has.
[[gnu::cold, gnu::noinline]] Poison
poisonOfInsert(const Instr &instr, Frame frame, Machine &machine) {
  const Width<BigInt> w(instr.width);
  Slice slice(instr, frame, 0, w);
  Poison old = frame[instr.a], part = frame[instr.k[0]];
  BigInt outside =
      unknownBits(machine, old).value_or(w.ones) & (w.ones ^ slice.mask);
  BigInt inside =
      unknownBits(machine, part).value_or(w.ones) << slice.low & slice.mask;
  return withUnknownBits(machine, inside != 0 ? part : old, outside | inside);
}

struct ExtractBits {
  template <class W, unsigned L>
  static void run(const Instr &instr, Frame frame, Machine &machine) {
    const Width<W> w(instr.width);
    Poison source = frame[instr.a];
    Lanes invalid = lanesWhere(lanesFor<L, W>(machine), [&](unsigned lane) {
      Slice<W> slice(instr, frame, lane, w);
      W value = read<W>(frame, instr.a, lane, w.bits);
      write<W>(frame, instr.result, lane, (value & slice.mask) >> slice.low,
               w.bits);
      return !slice.isValid();
    });
    Poison position = merge<L>(machine, frame[instr.b], frame[instr.c]);
    position = merge<L>(machine, position, poisonIn<L>(invalid, instr));
    frame[instr.result] = L == 1 && source && !position
                              ? poisonOfExtract(instr, frame, machine)
                              : merge<L>(machine, position, source);
  }
};

struct InsertBits {
  template <class W, unsigned L>
  static void run(const Instr &instr, Frame frame, Machine &machine) {
    const Width<W> w(instr.width);
    Lanes invalid = lanesWhere(lanesFor<L, W>(machine), [&](unsigned lane) {
      Slice<W> slice(instr, frame, lane, w);
      W old = read<W>(frame, instr.a, lane, w.bits);
      W part = read<W>(frame, instr.k[0], lane, w.bits) << slice.low;
      write<W>(frame, instr.result, lane, old ^ ((old ^ part) & slice.mask),
               w.bits);
      return !slice.isValid();
    });
    Poison position = merge<L>(machine, frame[instr.b], frame[instr.c]);
    position = merge<L>(machine, position, poisonIn<L>(invalid, instr));
    Poison old = frame[instr.a], part = frame[instr.k[0]];
    frame[instr.result] =
        L == 1 && (old | part) && !position
            ? poisonOfInsert(instr, frame, machine)
            : merge<L>(machine, position, merge<L>(machine, part, old));
  }
};

} // namespace

Handler handlers::constant() { return step<loadConstant>; }
Handler handlers::agree() { return step<agreeOnValue>; }
Handler handlers::linear() { return step<sumTerms>; }

Handler handlers::broadcast(unsigned width) {
  return byWords<Broadcast>(width, true);
}
Handler handlers::move(unsigned width, bool isVarying) {
  return byWords<Move>(width, isVarying);
}
Handler handlers::resize(unsigned from, unsigned to, bool isVarying) {
  return from <= 64 && to <= 64 ? byLanes<ResizeWord>(isVarying)
                                : byLanes<ResizeWords>(isVarying);
}
Handler handlers::select(unsigned width, bool isVarying) {
  return byWords<Select>(width, isVarying);
}
Handler handlers::poisonIf(bool isVarying) {
  return byLanes<PoisonIf>(isVarying);
}
Handler handlers::extractBits(unsigned width, bool isVarying) {
  return byWord<ExtractBits>(width, isVarying);
}
Handler handlers::insertBits(unsigned width, bool isVarying) {
  return byWord<InsertBits>(width, isVarying);
}

} // namespace bittrue::interp
