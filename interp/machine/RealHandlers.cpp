// Runs the ops of semantics/Real.h, and the casts to and from floats.
#include "data/Float.h"
#include "interp/machine/Handlers.h"
#include "interp/machine/Partials.h"
#include "interp/semantics/Real.h"

namespace bittrue::interp {
namespace {

/// f32 or f64, which the processor computes in.
template <class Number, class Bits>
struct Native {
  explicit Native(const Instr &) {}
  static ElementType type() { return ElementType::floating(sizeof(Bits) * 8); }
  static Number decode(uint64_t bits) {
    return std::bit_cast<Number>(static_cast<Bits>(bits));
  }
  static uint64_t encode(Number value) { return std::bit_cast<Bits>(value); }
};

/// f16 or bf16, which are computed in f32.
template <ElementType::Kind Kind>
struct Short {
  explicit Short(const Instr &) {}
  static ElementType type() { return {Kind, 16}; }
  static float decode(uint64_t bits) { return floatValue(bits, type()); }
  static uint64_t encode(float value) { return roundToFloat(value, type()); }
};

/// Any float of 8 bits, which is computed in f32. The instruction says which.
struct Byte {
  explicit Byte(const Instr &instr)
      : kind(static_cast<ElementType::Kind>(instr.k[3])) {}
  ElementType type() const { return {kind, 8}; }
  float decode(uint64_t bits) const { return floatValue(bits, type()); }
  uint64_t encode(float value) const { return roundToFloat(value, type()); }

  ElementType::Kind kind;
};

Poison poisonOfReal(const Instr &instr, Frame frame, Machine &machine) {
  return poisonOfMixture(instr, frame, machine, instr.width);
}

template <class F>
Poison poisonOfCast(const Instr &instr, Frame frame, Machine &machine) {
  return poisonOfMixture(instr, frame, machine, F(instr).type().width);
}

/// An op whose result is `Op::compute<F>(instr, a, b, c)` in every lane.
template <class Op, class F, unsigned L>
Detour lanewise(const Instr &instr, Frame frame, Machine &machine) {
  const Instr copy = instr;
  for (unsigned lane = 0, count = lanesFor<L>(machine); lane < count; ++lane) {
    auto operand = [&](uint32_t offset) {
      return read<uint64_t>(frame, offset, lane);
    };
    write<uint64_t>(frame, copy.result, lane,
                    Op::template compute<F>(copy, operand(copy.a),
                                            operand(copy.b), operand(copy.c)));
  }
  return endWith<poisonOfReal, L>(frame[copy.a] | frame[copy.b] | frame[copy.c],
                                  copy, frame);
}

template <class Op>
struct Lanewise {
  template <class F, unsigned L>
  static constexpr auto run = lanewise<Op, F, L>;
};

template <class Op>
struct Basic {
  template <class F>
  static uint64_t compute(const Instr &instr, uint64_t a, uint64_t b,
                          uint64_t) {
    return F(instr).encode(Op::apply(F(instr).decode(a), F(instr).decode(b)));
  }
};

struct Compare {
  template <class F>
  static uint64_t compute(const Instr &instr, uint64_t a, uint64_t b,
                          uint64_t) {
    return (semantics::relate(F(instr).decode(a), F(instr).decode(b)) &
            instr.k[0]) != 0;
  }
};

struct CallMath {
  template <class F>
  static uint64_t compute(const Instr &instr, uint64_t a, uint64_t b,
                          uint64_t c) {
    const auto &function =
        *std::bit_cast<const semantics::MathFunction *>(instr.k[0]);
    return F(instr).encode(
        function(F(instr).decode(a), F(instr).decode(b), F(instr).decode(c)));
  }
};

struct Widen {
  template <class F>
  static uint64_t compute(const Instr &instr, uint64_t a, uint64_t, uint64_t) {
    return std::bit_cast<uint64_t>(static_cast<double>(F(instr).decode(a)));
  }
};

struct Narrow {
  template <class F>
  static uint64_t compute(const Instr &instr, uint64_t a, uint64_t, uint64_t) {
    return roundToFloat(std::bit_cast<double>(a), F(instr).type(),
                        static_cast<Rounding>(instr.k[0]));
  }
};

struct IntegerToReal {
  template <class F, unsigned L>
  static Detour run(const Instr &instr, Frame frame, Machine &machine) {
    const Width<BigInt> w(instr.width);
    for (unsigned lane = 0, count = lanesFor<L>(machine); lane < count;
         ++lane) {
      auto value = read<BigInt>(frame, instr.a, lane, w.bits);
      if (instr.k[1] && w.isNegative(value))
        value = -w.negate(value);
      write(frame, instr.result, lane,
            roundToFloat(value, instr.k[0], F(instr).type()));
    }
    return endWith<poisonOfCast<F>, L>(frame[instr.a], instr, frame);
  }
};

/// The same to f64, from an integer that fits a signed `Word`, by a power of
/// two that keeps the result normal. The processor then rounds once too.
template <class Word>
struct WordToDouble {
  template <unsigned L>
  static Detour run(const Instr &instr, Frame frame, Machine &) {
    auto scale = std::bit_cast<double>((1023 + instr.k[0]) << 52);
    unsigned spare = instr.k[1] ? 8 * sizeof(Word) - instr.width : 0;
    eachLane<L>([&, from = instr.a, to = instr.result](size_t lane) {
      Word value = read<Word>(frame, from, lane) << spare >> spare;
      write(frame, to, lane, static_cast<double>(value) * scale);
    });
    return endWith<poisonOfCast<Native<double, uint64_t>>, L>(frame[instr.a],
                                                              instr, frame);
  }
};

/// floor(value * 2^scale), for a finite value.
BigInt floorScaled(double value, int scale) {
  int exponent = 0;
  auto mantissa =
      static_cast<int64_t>(std::ldexp(std::frexp(value, &exponent), 53));
  int shift = exponent - 53 + scale;
  return shift >= 0 ? BigInt(mantissa) * (BigInt(1) << shift)
                    : BigInt(mantissa >> std::min(-shift, 63));
}

template <bool ToFixed>
struct FromReal {
  template <unsigned L>
  static void run(const Instr &instr, Frame frame, Machine &machine) {
    const Width<BigInt> w(instr.width);
    BigInt least = instr.k[1] ? -w.sign : BigInt(0), greatest = least + w.ones;
    Lanes invalid = lanesWhere(lanesFor<L>(machine), [&](unsigned lane) {
      auto real = read<double>(frame, instr.a, lane);
      bool isFinite = std::isfinite(real);
      BigInt value = !isFinite ? BigInt(0)
                     : ToFixed ? floorScaled(real, instr.k[0])
                               : floorScaled(std::trunc(real), 0);
      write(frame, instr.result, lane, w.wrap(value), w.bits);
      return !isFinite || (!ToFixed && (value < least || value > greatest));
    });
    frame[instr.result] =
        merge<L>(machine, frame[instr.a], poisonIn<L>(invalid, instr));
  }
};

struct PoisonIfAny {
  template <unsigned L>
  static void run(const Instr &instr, Frame frame, Machine &machine) {
    auto isExcluded = [&](uint32_t offset, unsigned lane) {
      int64_t magnitude = read<int64_t>(frame, offset, lane) & instr.k[0];
      return (instr.k[1] <= magnitude) & (magnitude <= instr.k[2]);
    };
    Lanes made = lanesWhere(L, [&](unsigned lane) {
      return (isExcluded(instr.b, lane) | isExcluded(instr.c, lane)) != 0;
    });
    Poison given = merge<L>(machine, frame[instr.a],
                            merge<L>(machine, frame[instr.b], frame[instr.c]));
    frame[instr.result] = merge<L>(machine, given, poisonIn<L>(made, instr));
    std::copy_n(frame + instr.a + 1, L, frame + instr.result + 1);
  }
};

template <class Family, class F>
Handler forFormat(bool isVarying) {
  return isVarying ? step<Family::template run<F, laneCount>>
                   : step<Family::template run<F, 1>>;
}

/// The handler for `Family::run<F, L>`, with the F of `type`.
template <class Family>
Handler byFormat(ElementType type, bool isVarying) {
  using Kind = ElementType::Kind;
  if (type.isFloat8())
    return forFormat<Family, Byte>(isVarying);
  if (type.kind == Kind::BFloat)
    return forFormat<Family, Short<Kind::BFloat>>(isVarying);
  if (type.width == 16)
    return forFormat<Family, Short<Kind::Float>>(isVarying);
  if (type.width == 32)
    return forFormat<Family, Native<float, uint32_t>>(isVarying);
  return forFormat<Family, Native<double, uint64_t>>(isVarying);
}

} // namespace

template <class Op>
Handler handlers::real(ElementType type, bool isVarying) {
  return byFormat<Lanewise<Basic<Op>>>(type, isVarying);
}

using namespace semantics;
template Handler handlers::real<AddF>(ElementType, bool);
template Handler handlers::real<SubF>(ElementType, bool);
template Handler handlers::real<MulF>(ElementType, bool);
template Handler handlers::real<DivF>(ElementType, bool);
template Handler handlers::real<RemF>(ElementType, bool);
template Handler handlers::real<MinimumF>(ElementType, bool);
template Handler handlers::real<MaximumF>(ElementType, bool);
template Handler handlers::real<MinNumF>(ElementType, bool);
template Handler handlers::real<MaxNumF>(ElementType, bool);

Handler handlers::compareReals(ElementType type, bool isVarying) {
  return byFormat<Lanewise<Compare>>(type, isVarying);
}
Handler handlers::math(ElementType type, bool isVarying) {
  return byFormat<Lanewise<CallMath>>(type, isVarying);
}
Handler handlers::poisonIfAny(bool isVarying) {
  return byLanes<PoisonIfAny>(isVarying);
}
Handler handlers::widenReal(ElementType type, bool isVarying) {
  return byFormat<Lanewise<Widen>>(type, isVarying);
}
Handler handlers::narrowReal(ElementType type, bool isVarying) {
  return byFormat<Lanewise<Narrow>>(type, isVarying);
}
Handler handlers::integerToReal(ElementType type, bool isVarying) {
  return byFormat<IntegerToReal>(type, isVarying);
}
Handler handlers::wordToDouble(unsigned width, bool isVarying) {
  return width <= 64 ? byLanes<WordToDouble<int64_t>>(isVarying)
                     : byLanes<WordToDouble<__int128>>(isVarying);
}
Handler handlers::realToInteger(bool isVarying) {
  return isVarying ? step<FromReal<false>::run<laneCount>>
                   : step<FromReal<false>::run<1>>;
}
Handler handlers::realToFixed(bool isVarying) {
  return isVarying ? step<FromReal<true>::run<laneCount>>
                   : step<FromReal<true>::run<1>>;
}

} // namespace bittrue::interp
