// Nothing else knows of Z3.
#include "interp/semantics/Real.h"
#include "prove/solver/Solvers.h"

#include "llvm/ADT/APInt.h"
#include "llvm/ADT/StringExtras.h"

#include <z3++.h>

namespace bittrue::prove {
namespace {

class Z3Problem {
public:
  explicit Z3Problem(const Query &query) : query(query) {
    for (const Gate &gate : query.gates)
      values.push_back(translate(gate));
    facts.push_back(values.back() == 1);
  }

  Answer solve() {
    z3::solver solver =
        isPlain ? z3::solver(context, "QF_BV") : z3::solver(context);
    z3::params params(context);
    params.set("rlimit", unsigned(std::min<uint64_t>(query.limit, INT32_MAX)));
    solver.set(params);
    for (const z3::expr &fact : facts)
      solver.add(fact);
    z3::check_result result = solver.check();
    Answer answer{.used = query.limit};
    if (result == z3::unknown)
      return answer;
    z3::stats counts = solver.statistics();
    for (unsigned at = 0; at < counts.size(); ++at)
      if (counts.key(at) == "rlimit count")
        answer.used = counts.uint_value(at);
    answer.kind = result == z3::sat ? Answer::Kind::Found : Answer::Kind::Never;
    for (auto [gate, value] : llvm::zip(query.gates, values))
      if (result == z3::sat && gate.op == Gate::Op::Input) {
        llvm::APInt bits(gate.width,
                         Z3_get_numeral_string(
                             context, solver.get_model().eval(value, true)),
                         10);
        answer.inputs.emplace_back(bits.getRawData(),
                                   bits.getRawData() + bits.getNumWords());
      }
    return answer;
  }

private:
  z3::expr number(const Gate &gate) {
    return context.bv_val(
        toString(llvm::APInt(gate.width, gate.words), 10, false).c_str(),
        gate.width);
  }
  z3::expr freshBits(unsigned width) {
    return context.bv_const(("v" + std::to_string(values.size())).c_str(),
                            width);
  }
  z3::expr bit(const z3::expr &holds) {
    return z3::ite(holds, context.bv_val(1, 1), context.bv_val(0, 1));
  }
  z3::sort floatSort(unsigned width) {
    return width == 32 ? context.fpa_sort(8, 24) : context.fpa_sort(11, 53);
  }
  z3::expr asFloat(const z3::expr &bits) {
    return {context, Z3_mk_fpa_to_fp_bv(context, bits,
                                        floatSort(bits.get_sort().bv_size()))};
  }

  z3::expr pickAmong(const z3::expr &index, llvm::ArrayRef<uint32_t> entries) {
    if (entries.size() == 1)
      return values[entries.front()];
    size_t half = std::bit_ceil(entries.size()) / 2;
    unsigned place = std::countr_zero(half);
    return z3::ite(index.extract(place, place) == 1,
                   pickAmong(index, entries.drop_front(half)),
                   pickAmong(index, entries.take_front(half)));
  }

  z3::expr translate(const Gate &gate) {
    using enum Gate::Op;
    auto at = [&](size_t operand) { return values[gate.operands[operand]]; };
    switch (gate.op) {
    case Input:
      if (!gate.words.empty())
        facts.push_back(z3::ult(freshBits(gate.width), number(gate)));
      return freshBits(gate.width);
    case Constant:
      return number(gate);
    case Add:
      return at(0) + at(1);
    case Subtract:
      return at(0) - at(1);
    case Multiply:
      return at(0) * at(1);
    case And:
      return at(0) & at(1);
    case Or:
      return at(0) | at(1);
    case Xor:
      return at(0) ^ at(1);
    case ShiftLeft:
      return z3::shl(at(0), at(1));
    case ShiftRight:
      return z3::lshr(at(0), at(1));
    case ShiftRightSigned:
      return z3::ashr(at(0), at(1));
    case Divide:
      return at(0) / at(1);
    case Remainder:
      return z3::srem(at(0), at(1));
    case Equal:
      return bit(at(0) == at(1));
    case Less:
      return bit(at(0) < at(1));
    case Select:
      return z3::ite(at(0) == 1, at(1), at(2));
    case Resize:
    case ResizeSigned: {
      unsigned from = at(0).get_sort().bv_size();
      return gate.width <= from  ? at(0).extract(gate.width - 1, 0)
             : gate.op == Resize ? z3::zext(at(0), gate.width - from)
                                 : z3::sext(at(0), gate.width - from);
    }
    case Pick:
      return pickAmong(at(0), llvm::ArrayRef(gate.operands).drop_front());
    default:
      isPlain = false;
      return gate.op == Opaque ? applyOpaque(gate) : translateFloat(gate);
    }
  }

  z3::expr applyOpaque(const Gate &gate) {
    z3::sort_vector sorts(context);
    z3::expr_vector operands(context);
    for (uint32_t operand : gate.operands) {
      operands.push_back(values[operand]);
      sorts.push_back(values[operand].get_sort());
    }
    return context.function(("f" + std::to_string(gate.words[0])).c_str(),
                            sorts, context.bv_sort(gate.width))(operands);
  }

  z3::expr translateFloat(const Gate &gate) {
    using enum Gate::Op;
    z3::expr nearest(context, Z3_mk_fpa_rne(context));
    z3::expr first = values[gate.operands.front()];
    auto of = [&](Z3_ast made) { return z3::expr(context, made); };
    // A NaN may have any of its patterns.
    auto bitsOf = [&](Z3_ast made) {
      z3::expr real = of(made), bits = freshBits(gate.width);
      facts.push_back(of(Z3_mk_eq(context, asFloat(bits), real)));
      return bits;
    };
    if (gate.op == FloatFromInteger)
      return bitsOf(Z3_mk_fpa_to_fp_signed(context, nearest, first,
                                           floatSort(gate.width)));
    z3::expr a = asFloat(first), b = asFloat(values[gate.operands.back()]);
    if (gate.op == FloatConvert)
      return bitsOf(
          Z3_mk_fpa_to_fp_float(context, nearest, a, floatSort(gate.width)));
    if (gate.op == FloatToInteger)
      return of(Z3_mk_fpa_to_sbv(context, of(Z3_mk_fpa_rtz(context)), a, 64));
    if (gate.op == FloatCompare) {
      auto wants = [&](unsigned relation) {
        return context.bool_val(gate.words[0] & relation);
      };
      z3::expr below =
          wants(semantics::Less) && of(Z3_mk_fpa_lt(context, a, b));
      z3::expr same = wants(semantics::Same) && of(Z3_mk_fpa_eq(context, a, b));
      return bit(
          below || same ||
          (wants(semantics::Greater) && of(Z3_mk_fpa_gt(context, a, b))));
    }
    auto *make = gate.op == FloatAdd        ? Z3_mk_fpa_add
                 : gate.op == FloatSubtract ? Z3_mk_fpa_sub
                 : gate.op == FloatMultiply ? Z3_mk_fpa_mul
                                            : Z3_mk_fpa_div;
    return bitsOf(make(context, nearest, a, b));
  }

  const Query &query;
  z3::context context;
  std::vector<z3::expr> values, facts;
  /// Whether it has only words.
  bool isPlain = true;
};

} // namespace

Answer askZ3(const Query &query) {
  try {
    return Z3Problem(query).solve();
  } catch (const z3::exception &) {
    return {.used = query.limit};
  }
}

} // namespace bittrue::prove
