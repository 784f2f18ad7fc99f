#include "prove/solve/Parities.h"

#include "prove/terms/Sum.h"

#include "llvm/ADT/STLExtras.h"

namespace bittrue::prove {
namespace {

/// Its variables in order. Variable 0 is always 1.
using Parity = llvm::SmallVector<uint32_t, 2>;
/// The lowest first.
using Parities = std::vector<Parity>;

Parity operator^(const Parity &a, const Parity &b) {
  Parity both;
  std::ranges::set_symmetric_difference(a, b, std::back_inserter(both));
  stepsTaken += 1 + (a.size() + b.size()) / 8;
  return both;
}

Parity fixedBit(bool isSet) { return isSet ? Parity{0} : Parity(); }
Parity flipped(const Parity &bit) { return bit ^ fixedBit(true); }
bool isFixed(const Parity &bit) { return bit.empty() || bit.back() == 0; }

class ParityForms {
public:
  explicit ParityForms(uint64_t steps) : end(stepsTaken + steps) {}

  bool isZero(llvm::ArrayRef<Gate> gates) {
    for (const Gate &gate : gates) {
      if (stepsTaken >= end)
        return false;
      words.push_back(formOf(gate));
    }
    return words.back().front().empty();
  }

private:
  Parities freshBits(unsigned width) {
    Parities bits;
    while (bits.size() < width)
      bits.push_back({++variables});
    stepsTaken += width;
    return bits;
  }

  Parity product(const Parity &a, const Parity &b) {
    if (isFixed(a) || isFixed(b))
      return a.empty() || b.empty() ? Parity() : isFixed(a) ? b : a;
    // Each product is spelled without negations.
    if (a.front() == 0)
      return b ^ product(flipped(a), b);
    if (b.front() == 0)
      return a ^ product(a, flipped(b));
    if (a == b)
      return a;
    auto [entry, isNew] =
        products.try_emplace(std::minmax(a, b), variables + 1);
    variables += isNew;
    stepsTaken += 8;
    return {entry->second};
  }

  /// Leaves the carry out of the top in `carry`.
  Parities added(const Parities &a, const Parities &b, Parity &carry) {
    Parities sum;
    for (auto [x, y] : llvm::zip(a, b)) {
      sum.push_back(x ^ y ^ carry);
      carry = product(x, y) ^ product(carry, x ^ y);
    }
    return sum;
  }

  static Parities inverted(Parities bits) {
    for (Parity &bit : bits)
      bit = flipped(bit);
    return bits;
  }
  /// Bit `n` is bit `n + first` of the word, which goes on with `fill`.
  static Parities window(const Parities &bits, int64_t first, unsigned width,
                         const Parity &fill = {}) {
    Parities part;
    for (int64_t at = first; part.size() < width; ++at)
      part.push_back(at < 0                  ? Parity()
                     : at < std::ssize(bits) ? bits[at]
                                             : fill);
    stepsTaken += width;
    return part;
  }
  static std::optional<int64_t> amountOf(const Parities &bits) {
    int64_t amount = 0;
    for (const Parity &bit : llvm::reverse(bits)) {
      if (!isFixed(bit))
        return std::nullopt;
      amount = std::min<int64_t>(2 * amount + bit.size(), INT32_MAX);
    }
    return amount;
  }

  /// Unless a factor is a constant or one bit, the product is left free.
  Parities multiplied(const Parities &a, const Parities &factor) {
    Parities total(a.size());
    for (auto [place, bit] : llvm::enumerate(factor))
      if (Parity carry; !bit.empty() && stepsTaken < end)
        total = added(total,
                      selected(bit, window(a, -int64_t(place), a.size()),
                               Parities(a.size())),
                      carry);
    return stepsTaken < end ? total : freshBits(a.size());
  }
  static bool isPlainFactor(const Parities &bits) {
    return amountOf(bits) ||
           llvm::count(bits, Parity()) + 1 == std::ssize(bits);
  }

  /// Where the table is linear, the two halves differ by a constant.
  Parities picked(const Parities &index, llvm::ArrayRef<uint32_t> entries) {
    if (entries.size() == 1 || stepsTaken >= end)
      return entries.size() == 1 ? words[entries.front()]
                                 : freshBits(words[entries.front()].size());
    size_t half = std::bit_ceil(entries.size()) / 2;
    Parities high = picked(index, entries.drop_front(half));
    return selected(index[std::countr_zero(half)], high,
                    picked(index, entries.take_front(half)));
  }
  Parities selected(const Parity &test, const Parities &ifSet,
                    Parities otherwise) {
    for (auto [x, y] : llvm::zip(ifSet, otherwise))
      y = y ^ product(test, x ^ y);
    return otherwise;
  }

  Parities formOf(const Gate &gate) {
    using enum Gate::Op;
    auto at = [&](size_t operand) -> const Parities & {
      return words[gate.operands[operand]];
    };
    Parities bits;
    Parity carry = fixedBit(gate.op != Add);
    switch (gate.op) {
    case Constant:
      for (unsigned bit = 0; bit < gate.width; ++bit)
        bits.push_back(fixedBit(gate.words[bit / 64] >> bit % 64 & 1));
      return bits;
    case Add:
      return added(at(0), at(1), carry);
    case Subtract:
      return added(at(0), inverted(at(1)), carry);
    case Multiply:
      return isPlainFactor(at(1))   ? multiplied(at(0), at(1))
             : isPlainFactor(at(0)) ? multiplied(at(1), at(0))
                                    : freshBits(gate.width);
    case And:
    case Or:
    case Xor:
      for (auto [x, y] : llvm::zip(at(0), at(1)))
        bits.push_back((gate.op == And ? Parity() : x ^ y) ^
                       (gate.op == Xor ? Parity() : product(x, y)));
      return bits;
    case ShiftLeft:
    case ShiftRight:
    case ShiftRightSigned:
      if (std::optional<int64_t> amount = amountOf(at(1)))
        return window(at(0), gate.op == ShiftLeft ? -*amount : *amount,
                      gate.width,
                      gate.op == ShiftRightSigned ? at(0).back() : Parity());
      return freshBits(gate.width);
    case Equal:
      for (auto [x, y] : llvm::zip(at(0), at(1)))
        carry = product(carry, flipped(x ^ y));
      return {carry};
    case Less:
      added(at(0), inverted(at(1)), carry);
      return {flipped(carry ^ at(0).back() ^ at(1).back())};
    case Select:
      return selected(at(0).front(), at(1), at(2));
    case Resize:
    case ResizeSigned:
      return window(at(0), 0, gate.width,
                    gate.op == ResizeSigned ? at(0).back() : Parity());
    case Pick:
      return picked(at(0), llvm::ArrayRef(gate.operands).drop_front());
    default:
      return freshBits(gate.width);
    }
  }

  uint64_t end;
  uint32_t variables = 0;
  std::vector<Parities> words;
  std::map<std::pair<Parity, Parity>, uint32_t> products;
};

} // namespace

bool isZeroByParities(llvm::ArrayRef<Gate> gates, uint64_t steps) {
  return ParityForms(steps).isZero(gates);
}

} // namespace bittrue::prove
