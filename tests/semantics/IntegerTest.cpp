// Every integer op on every engine, against the oracle: on all inputs at small
// widths, and on generated ones around the sizes of machine words.
#include "tests/semantics/Oracle.h"
#include "tests/semantics/Subjects.h"

#include <rapidcheck.h>
#include <rapidcheck/detail/TestListenerAdapter.h>

namespace bittrue::running {
namespace {

using namespace oracle;
/// None where the op is undefined or gives poison.
using Answer = std::optional<Bits>;
using In = const Bits &;

struct IntegerOp {
  /// Defines `%r` from `%a` and `%b`, which have the type `T`.
  std::string text;
  /// `T`, `i1`, `WIDE` or `HALF`.
  std::string result;
  std::function<Answer(In, In)> meaning;
};

size_t wideWidth(size_t width) { return 2 * width + 70; }
size_t halfWidth(size_t width) { return (width + 1) / 2; }

Bits bit(bool value) { return number(value, 1); }

/// `op` at twice the width, and so exact.
Bits exactly(Bits (*op)(In, In), In a, In b, bool isSigned) {
  return op(resize(a, 2 * a.size(), isSigned),
            resize(b, 2 * a.size(), isSigned));
}

Answer ifFits(In exact, size_t width, bool isSigned) {
  Bits cut = resize(exact, width, false);
  return resize(cut, exact.size(), isSigned) == exact ? Answer(cut) : Answer();
}

std::optional<size_t> shiftAmount(In b) {
  for (size_t amount = 0; amount < b.size(); ++amount)
    if (number(amount, b.size()) == b)
      return amount;
  return std::nullopt;
}

std::optional<Division> division(In a, In b, bool isSigned) {
  bool overflows = isSigned && isZero(invert(b)) && isNegative(magnitude(a));
  if (isZero(b) || overflows)
    return std::nullopt;
  return divide(a, b, isSigned);
}

void addDivisions(std::vector<IntegerOp> &ops, bool isSigned) {
  auto addOp = [&](const std::string &name, const std::string &flag,
                   Answer (*pick)(const Division &, bool isBelowZero)) {
    ops.push_back({"%r = arith." + name + (isSigned ? "si" : "ui") + " %a, %b" +
                       flag + " : T",
                   "T", [=](In a, In b) {
                     auto parts = division(a, b, isSigned);
                     return parts
                                ? pick(*parts, isSigned && a.back() != b.back())
                                : Answer();
                   }});
  };
  addOp("div", "", [](const Division &d, bool) { return Answer(d.quotient); });
  addOp("rem", "", [](const Division &d, bool) { return Answer(d.remainder); });
  addOp("div", " exact", [](const Division &d, bool) {
    return isZero(d.remainder) ? Answer(d.quotient) : Answer();
  });
  addOp("ceildiv", "", [](const Division &d, bool isBelowZero) {
    bool isCut = !isZero(d.remainder) && !isBelowZero;
    return Answer(add(d.quotient, number(isCut, d.quotient.size())));
  });
  if (isSigned)
    addOp("floordiv", "", [](const Division &d, bool isBelowZero) {
      bool isRaised = !isZero(d.remainder) && isBelowZero;
      return Answer(subtract(d.quotient, number(isRaised, d.quotient.size())));
    });
}

Bits sum(In a, In b) { return add(a, b); }
const std::pair<std::string, Bits (*)(In, In)> wrappingOps[] = {
    {"addi", sum}, {"subi", subtract}, {"muli", multiply}};

/// The ops that come in a signed and an unsigned form.
void addOpsOfSign(std::vector<IntegerOp> &ops, bool isSigned, size_t width) {
  std::string s = isSigned ? "s" : "u", promise = " overflow<n" + s + "w> : T";
  auto addOp = [&](const std::string &text, const char *result, auto meaning) {
    ops.push_back({"%r = arith." + text, result, meaning});
  };
  addDivisions(ops, isSigned);
  for (const auto &[name, op] : wrappingOps)
    addOp((name + " %a, %b").append(promise), "T", [=](In a, In b) {
      return ifFits(exactly(op, a, b, isSigned), width, isSigned);
    });
  addOp("shli %a, %b" + promise, "T", [=](In a, In b) {
    auto amount = shiftAmount(b);
    return amount ? ifFits(shiftLeft(resize(a, 2 * width, isSigned), *amount),
                           width, isSigned)
                  : Answer();
  });
  for (bool isExact : {false, true})
    addOp("shr" + s + "i %a, %b" + (isExact ? " exact : T" : " : T"), "T",
          [=](In a, In b) {
            auto amount = shiftAmount(b);
            Bits shifted = shiftRight(a, amount.value_or(0), isSigned);
            return amount && (!isExact || shiftLeft(shifted, *amount) == a)
                       ? Answer(shifted)
                       : Answer();
          });
  auto isLess = [=](In a, In b) { return less(a, b, isSigned); };
  addOp("min" + s + "i %a, %b : T", "T",
        [=](In a, In b) { return isLess(a, b) ? a : b; });
  addOp("max" + s + "i %a, %b : T", "T",
        [=](In a, In b) { return isLess(a, b) ? b : a; });
  std::string compare = "cmpi " + s;
  addOp(compare + "lt, %a, %b : T", "i1",
        [=](In a, In b) { return bit(isLess(a, b)); });
  addOp(compare + "gt, %a, %b : T", "i1",
        [=](In a, In b) { return bit(isLess(b, a)); });
  addOp(compare + "le, %a, %b : T", "i1",
        [=](In a, In b) { return bit(!isLess(b, a)); });
  addOp(compare + "ge, %a, %b : T", "i1",
        [=](In a, In b) { return bit(!isLess(a, b)); });
  addOp("ext" + s + "i %a : T to WIDE", "WIDE",
        [=](In a, In) { return resize(a, wideWidth(width), isSigned); });
  if (width > 1)
    addOp("trunci %a" + promise + " to HALF", "HALF",
          [=](In a, In) { return ifFits(a, halfWidth(width), isSigned); });

  std::string cast = isSigned ? "arith.index_cast" : "arith.index_castui";
  ops.push_back({"%i = " + cast + " %a : T to index\n%r = " + cast +
                     " %i : index to WIDE",
                 "WIDE", [=](In a, In) {
                   return resize(resize(a, 64, isSigned), wideWidth(width),
                                 isSigned);
                 }});
  ops.push_back({"%low, %r = arith.mul" + s + "i_extended %a, %b : T", "T",
                 [=](In a, In b) {
                   Bits product = exactly(multiply, a, b, isSigned);
                   return Bits(product.begin() + width, product.end());
                 }});
}

std::vector<IntegerOp> integerOps(size_t width) {
  std::vector<IntegerOp> ops;
  auto addOp = [&](const std::string &text, const char *result, auto meaning) {
    ops.push_back({"%r = " + text, result, meaning});
  };
  addOpsOfSign(ops, true, width);
  addOpsOfSign(ops, false, width);
  for (const auto &[name, op] : wrappingOps)
    addOp("arith." + name + " %a, %b : T", "T", op);
  using Gate = bool (*)(bool, bool);
  for (auto [name, gate] : {std::pair<std::string, Gate>{
                                "andi", [](bool x, bool y) { return x && y; }},
                            {"ori", [](bool x, bool y) { return x || y; }},
                            {"xori", [](bool x, bool y) { return x != y; }}})
    addOp("arith." + name + " %a, %b : T", "T",
          [=](In a, In b) { return bitwise(a, b, gate); });
  addOp("arith.shli %a, %b : T", "T", [](In a, In b) {
    auto amount = shiftAmount(b);
    return amount ? Answer(shiftLeft(a, *amount)) : Answer();
  });
  addOp("arith.cmpi eq, %a, %b : T", "i1",
        [](In a, In b) { return bit(a == b); });
  addOp("arith.cmpi ne, %a, %b : T", "i1",
        [](In a, In b) { return bit(a != b); });
  if (width > 1)
    addOp("arith.trunci %a : T to HALF", "HALF",
          [=](In a, In) { return resize(a, halfWidth(width), false); });
  addOp("math.absi %a : T", "T", [](In a, In) { return magnitude(a); });
  addOp("math.ctpop %a : T", "T",
        [=](In a, In) { return number(std::ranges::count(a, 1), width); });
  addOp("math.cttz %a : T", "T", [=](In a, In) {
    return number(std::ranges::find(a, 1) - a.begin(), width);
  });
  addOp("math.ctlz %a : T", "T", [=](In a, In) {
    return number(std::find(a.rbegin(), a.rend(), 1) - a.rbegin(), width);
  });
  ops.push_back({"%c = arith.cmpi slt, %a, %b : T\n"
                 "%r = arith.select %c, %b, %a : T",
                 "T", [](In a, In b) { return less(a, b, true) ? b : a; }});
  ops.push_back(
      {"%low, %r = arith.addui_extended %a, %b : T, i1", "i1",
       [=](In a, In b) { return bit(exactly(sum, a, b, false)[width]); }});
  return ops;
}

/// One kernel for all ops of a width, so that native engines compile once. Its
/// first argument picks the op.
std::string kernelText(const std::vector<IntegerOp> &ops, size_t width) {
  std::string text = "func.func @f(%op: index, %a: T, %b: T) -> WIDE {\n"
                     "%out = scf.index_switch %op -> WIDE\n";
  for (auto [index, op] : llvm::enumerate(ops))
    text += "case " + std::to_string(index) + " {\n" + op.text +
            (op.result == "WIDE" ? "\nscf.yield %r : WIDE\n}\n"
                                 : "\n%w = arith.extui %r : " + op.result +
                                       " to WIDE\nscf.yield %w : WIDE\n}\n");
  text += "default {\n%z = arith.constant 0 : WIDE\nscf.yield %z : WIDE\n}\n"
          "return %out : WIDE\n}";
  for (auto [name, bits] : {std::pair<std::string, size_t>{"T", width},
                            {"WIDE", wideWidth(width)},
                            {"HALF", halfWidth(width)}})
    for (size_t at; (at = text.find(name)) != std::string::npos;)
      text.replace(at, name.size(), "i" + std::to_string(bits));
  return text;
}

Tensor scalarOf(In bits) {
  Tensor tensor(ElementType::integer(bits.size(), true), {});
  for (auto [at, value] : llvm::enumerate(bits))
    tensor.bytes()[at / 8] |= value << at % 8;
  return tensor;
}

class IntegerOps
    : public testing::TestWithParam<std::tuple<EngineUnderTest, size_t>> {
protected:
  void SetUp() override {
    std::tie(subject, width) = GetParam();
    ops = integerOps(width);
    engine = subject.make(kernelOf(kernelText(ops, width)));
  }

  /// What the engine gets wrong first, of all ops on all pairs.
  std::string firstFault(const std::vector<std::pair<Bits, Bits>> &pairs) {
    std::vector<Trial> trials;
    std::vector<Answer> answers;
    for (auto [index, op] : llvm::enumerate(ops))
      for (const auto &[a, b] : pairs)
        if (Answer answer = op.meaning(a, b);
            answer || subject.tracksUndefined()) {
          trials.push_back(
              {scalarOf(number(index, 64)), scalarOf(a), scalarOf(b)});
          answers.push_back(answer);
        }
    std::vector<Outcome> outcomes = must(engine->run(trials));
    for (auto [trial, answer, outcome] :
         llvm::zip_equal(trials, answers, outcomes)) {
      std::string wanted =
          answer ? scalarOf(*answer).bits(0).str() : "undefined";
      std::string got = outcome.finished() ? outcome.outputs[0].bits(0).str()
                        : outcome.status == Outcome::Status::Undefined
                            ? "undefined"
                            : "no answer";
      if (got != wanted)
        return llvm::formatv("{0} on {1} and {2} gives {3}, not {4}",
                             ops[trial[0].word(0)].text, trial[1].bits(0).str(),
                             trial[2].bits(0).str(), got, wanted);
    }
    return "";
  }

  EngineUnderTest subject{};
  size_t width = 0;
  std::vector<IntegerOp> ops;
  std::unique_ptr<Engine> engine;
};

using NarrowIntegerOps = IntegerOps;
TEST_P(NarrowIntegerOps, MatchTheOracleOnAllInputs) {
  std::vector<std::pair<Bits, Bits>> pairs;
  for (size_t a = 0; a < size_t{1} << width; ++a)
    for (size_t b = 0; b < size_t{1} << width; ++b)
      pairs.emplace_back(number(a, width), number(b, width));
  EXPECT_EQ(firstFault(pairs), "");
}

/// Random bits, a shift amount, or a run of ones; any of them perhaps inverted.
Bits drawBits(size_t width) {
  auto below = [](size_t limit) {
    return *rc::gen::resize(rc::kNominalSize,
                            rc::gen::inRange<size_t>(0, limit));
  };
  auto position = [&] {
    size_t choices[] = {0, width - 1, width, below(width + 1)};
    return choices[below(4)];
  };
  Bits bits(width);
  if (size_t kind = below(3); kind == 0) {
    std::ranges::generate_n(bits.begin(), position(), [&] { return below(2); });
  } else if (kind == 1) {
    bits = number(below(width + 2), width);
  } else {
    size_t from = position(), to = position();
    std::fill(bits.begin() + std::min(from, to),
              bits.begin() + std::max(from, to), 1);
  }
  return below(4) ? bits : invert(bits);
}

using WideIntegerOps = IntegerOps;
TEST_P(WideIntegerOps, MatchTheOracleOnGeneratedInputs) {
  rc::detail::TestParams settings;
  settings.seed = width;
  settings.maxSuccess = 25;
  rc::detail::TestListenerAdapter quiet;
  rc::detail::TestResult result = rc::detail::checkTestable(
      [&] {
        // Enough at a time for the interpreter to use its lanes.
        std::vector<std::pair<Bits, Bits>> pairs(6);
        for (auto &[a, b] : pairs) {
          a = drawBits(width);
          b = drawBits(width);
        }
        RC_ASSERT(firstFault(pairs) == "");
      },
      rc::detail::TestMetadata(), settings, quiet);
  std::ostringstream message;
  rc::detail::printResultMessage(result, message);
  EXPECT_TRUE(result.is<rc::detail::SuccessResult>()) << message.str();
}

std::string nameOf(const testing::TestParamInfo<IntegerOps::ParamType> &info) {
  return std::get<0>(info.param).name +
         ("_i" + std::to_string(std::get<1>(info.param)));
}

INSTANTIATE_TEST_SUITE_P(Semantics, NarrowIntegerOps,
                         testing::Combine(everyEngine(),
                                          testing::Range<size_t>(1, 7)),
                         nameOf);
INSTANTIATE_TEST_SUITE_P(
    Semantics, WideIntegerOps,
    testing::Combine(everyEngine(),
                     testing::Values<size_t>(7, 8, 31, 32, 33, 63, 64, 65, 127,
                                             128, 129, 256, 300, 500, 640,
                                             641)),
    nameOf);

const EngineUnderTest symbolicOps{
    "Terms", EngineKind::Interp, {}, {{.pinned = 1}}};
INSTANTIATE_TEST_SUITE_P(Prover, NarrowIntegerOps,
                         testing::Combine(testing::Values(symbolicOps),
                                          testing::Range<size_t>(1, 7)),
                         nameOf);
INSTANTIATE_TEST_SUITE_P(
    Prover, WideIntegerOps,
    testing::Combine(testing::Values(symbolicOps),
                     testing::Values<size_t>(8, 32, 63, 64, 65, 128, 300)),
    nameOf);

/// Inputs of 8 bits are enumerated, and those of 33 go to Z3.
using SolvedIntegerOps = IntegerOps;
TEST_P(SolvedIntegerOps, HaveTheOraclesValueAndNoOther) {
  EXPECT_EQ(firstFault({{invert(number(100, width)), number(3, width)}}), "");
}
INSTANTIATE_TEST_SUITE_P(
    Prover, SolvedIntegerOps,
    testing::Combine(testing::Values(EngineUnderTest{
                         "Solvers", EngineKind::Interp, {}, {{1, true}}}),
                     testing::Values<size_t>(8, 33)),
    nameOf);

} // namespace
} // namespace bittrue::running
