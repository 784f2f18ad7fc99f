// The prover against the interpreter, on generated programs. A false "proved"
// is what these look for. BITTRUE_PAIRS in the environment asks for more.
#include "check/CheckTask.h"
#include "check/inputs/Domain.h"
#include "data/Float.h"
#include "fuzz/dialects/DialectSource.h"
#include "fuzz/tosa/GraphSource.h"
#include "prove/Prover.h"
#include "tests/fuzz/programs/Harness.h"
#include "tests/prove/Symbolic.h"

#include <gmock/gmock.h>

#include <filesystem>
#include <random>

namespace bittrue::prove {
namespace {

using harness::must;

size_t wanted(size_t usual) {
  const char *given = std::getenv("BITTRUE_PAIRS");
  return given ? std::stoul(given) : usual;
}

std::optional<Kernel> kernelOfText(const std::string &ir, llvm::StringRef top) {
  auto module = Module::parse(ir, "generated.mlir");
  auto kernel = module ? findKernel(*module, top) : module.takeError();
  return llvm::expectedToOptional(std::move(kernel));
}

/// A source program, a function of a dialect or a TOSA graph, in turn.
Subject subjectOf(uint64_t index) {
  if (index % 8 < 3)
    return must(prepare(generateProgram(11, index, {.maxWidth = 80})));
  if (index % 8 == 3)
    return must(makeGraphSource(11, "")(index)).subject;
  return generateInDialect(generatedDialects()[index % 4], 11, index).subject;
}

std::vector<Trial> samplesFor(const Kernel &kernel, size_t count) {
  return must(generateInputs(kernel, {.maxSteps = 1000}))->next(count);
}

std::vector<Outcome> interpreted(const Kernel &kernel,
                                 llvm::ArrayRef<Trial> trials) {
  auto interpreter = llvm::expectedToOptional(
      Interpreter::compile(kernel, {.maxSteps = 1 << 16}));
  return interpreter ? interpreter->run(trials) : std::vector<Outcome>();
}

/// Of two that have finished. One NaN is as good as another.
bool hasOtherNumbers(const Outcome &right, const Outcome &given) {
  for (auto [a, b] : llvm::zip_equal(right.outputs, given.outputs))
    for (size_t cell = 0; cell < a.size(); ++cell) {
      auto isNan = [&](const Tensor &tensor) {
        return tensor.type().isFloat() &&
               std::isnan(floatValue(tensor.word(cell), tensor.type()));
      };
      if (a.isWritten(cell) &&
          (a.size() != b.size() || !b.isWritten(cell) ||
           (a.bits(cell) != b.bits(cell) && !(isNan(a) && isNan(b)))))
        return true;
    }
  return false;
}

/// How many trials were compared. The terms may call more inputs undefined than
/// the interpreter does, and never fewer.
size_t expectTermsToAgree(const Kernel &kernel) {
  std::vector<Trial> trials = samplesFor(kernel, 24);
  auto outcomes =
      llvm::expectedToOptional(SymbolicEngine(kernel, {}).run(trials));
  size_t compared = 0;
  if (!outcomes)
    return 0;
  for (auto [right, given] :
       llvm::zip(interpreted(kernel, trials), *outcomes)) {
    if (!given.finished() || right.status == Outcome::Status::OverBudget)
      continue;
    ++compared;
    EXPECT_TRUE(right.finished() && !hasOtherNumbers(right, given))
        << (right.finding ? right.finding->message : "") << "\n"
        << kernel.module->source().str();
    if (testing::Test::HasFailure())
      break;
  }
  return compared;
}

TEST(ProverTerms, AgreeWithTheInterpreterOnGeneratedPrograms) {
  size_t followed = 0, count = wanted(400);
  for (uint64_t index = 0; index < count && !HasFailure(); ++index) {
    Subject subject = subjectOf(index);
    followed +=
        expectTermsToAgree(*kernelOfText(subject.interp, subject.top)) > 0;
  }
  EXPECT_GT(followed, count / 2);
}

TEST(ProverTerms, AgreeWithTheInterpreterOnTheSemanticSuite) {
  size_t followed = 0;
  for (const auto &entry :
       std::filesystem::recursive_directory_iterator("tests/semantics"))
    if (entry.path().extension() == ".mlir")
      followed +=
          expectTermsToAgree(
              must(findKernel(must(Module::load(entry.path().string()))))) > 0;
  EXPECT_GE(followed, 15U);
}

/// Whether the interpreter shows a difference on a trial.
bool differs(const Kernel &sound, const Kernel &faulty,
             llvm::ArrayRef<Trial> trials) {
  return llvm::any_of(
      llvm::zip(interpreted(sound, trials), interpreted(faulty, trials)),
      [](auto both) {
        auto &[right, given] = both;
        return right.finished() &&
               (given.finished() ? hasOtherNumbers(right, given)
                                 : given.status == Outcome::Status::Undefined);
      });
}

/// The verdict on two programs, in the shapes of the trial.
Conclusion conclusionOn(const Kernel &sound, const Kernel &faulty,
                        const Trial &trial) {
  Problem problem{.sides = {{"sound", sound}, {"faulty", faulty}},
                  .outputs = sound.declared.outputs(),
                  .mustBeDefined = false,
                  .steps = 1 << 21};
  for (const Tensor &tensor : trial) {
    Domain all = Domain::whole(tensor.type());
    problem.arguments.push_back({tensor, false, all.low, all.high});
  }
  problem.replay = [&](llvm::ArrayRef<Trial> calls) {
    return differs(sound, faulty, calls.back()) ? Replay::Differs
                                                : Replay::Agrees;
  };
  return prove(problem);
}

/// None if no sample shows a difference. Else whether the prover found one too.
std::optional<bool> expectNoProof(const Subject &subject,
                                  const std::string &faultyIr) {
  std::optional<Kernel> sound = kernelOfText(subject.interp, subject.top),
                        faulty = kernelOfText(faultyIr, subject.top);
  if (!faulty || !haveSamePorts(sound->declared, faulty->declared))
    return std::nullopt;
  std::vector<Trial> trials = samplesFor(*sound, 32);
  // The prover counts on a trial to show a race that all inputs have.
  auto races = [](const Outcome &outcome) {
    return outcome.finding && outcome.finding->rule == "data-race";
  };
  if (!differs(*sound, *faulty, trials) ||
      llvm::all_of(interpreted(*faulty, trials), races))
    return std::nullopt;
  Conclusion conclusion = conclusionOn(
      *sound, *faulty, *llvm::find_if(trials, [&](const Trial &trial) {
        return differs(*sound, *faulty, trial);
      }));
  EXPECT_FALSE(conclusion.isProved()) << subject.interp << faultyIr;
  return !conclusion.counterexample.empty();
}

/// The text with one opcode or digit changed.
std::string mutated(std::string ir, std::mt19937_64 &random) {
  constexpr std::pair<llvm::StringRef, llvm::StringRef> swaps[] = {
      {"addi", "subi"},
      {"muli", "addi"},
      {"extsi", "extui"},
      {"shrsi", "shrui"},
      {"andi", "ori"},
      {"xori", "ori"},
      {"slt", "sle"},
      {"ult", "slt"},
      {"sgt", "ugt"},
      {"maxsi", "maxui"},
      {"minsi", "maxsi"},
      {"divsi", "floordivsi"},
      {"remsi", "remui"},
      {"addf", "subf"},
      {"add_fixed", "sub_fixed"},
      {"tosa.add", "tosa.sub"},
      {"1 :", "2 :"},
      {"0 :", "1 :"},
      {"7>", "6>"},
      {"1,", "0,"}};
  std::vector<std::tuple<size_t, llvm::StringRef, llvm::StringRef>> places;
  for (auto [first, second] : swaps)
    for (auto [from, to] : {std::pair(first, second), {second, first}})
      for (size_t at = 0; (at = ir.find(from, at)) != std::string::npos; ++at)
        places.emplace_back(at, from, to);
  if (places.empty())
    return ir;
  auto [at, from, to] = places[random() % places.size()];
  return ir.replace(at, from.size(), to);
}

TEST(ProverPairs, ThatSamplingRefutesAreNeverProved) {
  std::mt19937_64 random(
      1); // NOLINT(bugprone-random-generator-seed): it repeats
  size_t pairs = 0, refuted = 0, count = wanted(200);
  for (uint64_t index = 0; pairs < count && !HasFailure(); ++index) {
    Subject subject = subjectOf(index);
    for (int attempt = 0; attempt < 4; ++attempt)
      if (auto isFound =
              expectNoProof(subject, mutated(subject.interp, random))) {
        ++pairs;
        refuted += *isFound;
      }
  }
  RecordProperty("refuted", refuted);
  EXPECT_GT(refuted, count / 2);
}

TEST(ProverPairs, WithASeededFaultAreNeverProved) {
  size_t shown = 0;
  for (const Fault &fault : allFaults()) {
    SCOPED_TRACE(fault.name.str());
    bool isShown = false;
    for (uint64_t index = 0; index < 300 && !isShown; ++index) {
      Program program = generateProgram(5, index);
      Subject sound = must(prepare(program)),
              seeded = must(prepare(program, &fault));
      std::string faulty = !seeded.optimized.empty() ? seeded.optimized
                           : seeded.versions.empty()
                               ? seeded.interp
                               : seeded.versions.begin()->second;
      isShown = faulty != sound.interp && expectNoProof(sound, faulty);
    }
    shown += isShown;
  }
  // The others are of hints and marks, which the opcodes do not read.
  EXPECT_GT(shown, allFaults().size() / 2);
}

} // namespace
} // namespace bittrue::prove
