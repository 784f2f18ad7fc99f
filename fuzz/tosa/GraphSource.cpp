#include "fuzz/tosa/GraphSource.h"

#include "fuzz/tosa/Makers.h"

#include "llvm/Support/Regex.h"

namespace bittrue {
namespace {

using graphs::Bug;

constexpr std::pair<llvm::StringRef, Bug> bugs[] = {
    {"tosa-conv-result-type", Bug::ConvolutionResultType},
    {"tosa-zero-point-attributes", Bug::ZeroPointAttributes},
    {"tosa-average-input-type", Bug::AverageInputType}};

/// The JIT averages in the input's type, and only then widens the result.
Subject withNarrowAverages(const std::string &ir) {
  static const llvm::Regex average(
      "%([a-z0-9_]+) = tosa.avg_pool2d (.*), %[a-z0-9_]+ (.* : .*, )"
      "(tensor<1x(i[0-9]+)>), tensor<1xi32>\\) -> (tensor<[0-9x]*)i32>");
  std::string jit;
  for (llvm::StringRef line : llvm::split(ir, '\n'))
    jit += average.sub(
               "%zero_\\1 = \"tosa.const\"() <{values = dense<0> : \\4}> : "
               "() -> \\4 %narrow_\\1 = tosa.avg_pool2d \\2, %zero_\\1 "
               "\\3\\4, \\4) -> \\6\\5> %\\1 = tosa.cast %narrow_\\1 : "
               "(\\6\\5>) -> \\6i32>",
               line) +
           "\n";
  return {"graph", ir,
          jit == ir + "\n" ? Versions() : Versions{{EngineKind::Jit, jit}}};
}

/// Half of the graphs have only signless integers, as do all with a seeded bug.
graphs::Family drawFamily(uint64_t seed, uint64_t index, Bug bug) {
  using enum graphs::Family;
  generator::Dice dice(~seed, ~index);
  return bug != Bug::None || dice.chance(50)
             ? Signless
             : dice.oneOf(
                   {Unsigned, Quantised, Float, Float, Float, BrainFloat});
}

std::vector<graphs::Maker> makersOf(graphs::Family family) {
  bool isSignless = family == graphs::Family::Signless;
  std::vector<graphs::Maker> makers =
      isSignless ? graphs::networkMakers() : graphs::layerMakers(family);
  llvm::append_range(makers, isSignless ? graphs::simpleMakers()
                                        : graphs::movingMakers());
  if (!isSignless)
    llvm::append_range(makers, graphs::orderingMakers());
  if (family >= graphs::Family::Float)
    llvm::append_range(makers, graphs::floatMakers());
  return makers;
}

Case makeGraph(uint64_t seed, uint64_t index, Bug bug) {
  graphs::Graph graph(seed, index);
  graph.family = drawFamily(seed, index, bug);
  // Each graph leaves most operators out, so that the rest meet more often.
  std::vector<graphs::Maker> makers = makersOf(graph.family);
  for (graphs::Maker &maker : makers)
    maker.weight *= graph.dice.oneOf({1, 1, 30});
  for (int count = graph.dice.between(2, 5); count > 0; --count)
    graph.dice.pick(makers, std::mem_fn(&graphs::Maker::weight))
        ->make(graph, bug);
  // Only a cast may leave the graph empty.
  if (graph.isEmpty())
    makers.front().make(graph, bug);

  Case made{.subject = {"graph", graph.finish()}, .likely = graph.bounds};
  if (bug == Bug::AverageInputType) {
    made.reseed = withNarrowAverages;
    made.subject = made.reseed(made.subject.interp);
  }
  return made;
}

} // namespace

std::vector<llvm::StringRef> graphFaults() {
  auto names = llvm::make_first_range(bugs);
  return {names.begin(), names.end()};
}

CaseSource makeGraphSource(uint64_t seed, llvm::StringRef fault) {
  Bug seeded = Bug::None;
  for (auto [name, bug] : bugs)
    seeded = name == fault ? bug : seeded;
  return [=](uint64_t index) { return makeGraph(seed, index, seeded); };
}

} // namespace bittrue
