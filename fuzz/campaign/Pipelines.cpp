#include "fuzz/campaign/Pipelines.h"

#include "fuzz/programs/generator/Dice.h"

#include "llvm/ADT/StringExtras.h"

namespace bittrue {
namespace {

using llvm::StringRef;
using enum Policy;

/// Generating and evaluating a program costs as much as several pipelines.
constexpr unsigned pipelinesPerProgram = 4;

struct Pass {
  StringRef name;
  /// Text that IR must have for the pass to do anything.
  StringRef needs;
  Policy policy;
  unsigned weight = 2;
  /// The choices, parted by `|`.
  StringRef options = "";
  /// Text that it may add to the IR.
  StringRef makes = "";
};

const Pass modulePasses[] = {
    {"canonicalize", "", Folders, 6,
     "||top-down=false|region-simplify=aggressive"},
    {"cse", "", Loops},
    {"sccp", "", Folders, 1},
    {"inline", "call ", Loops},
    {"remove-dead-values", "", General},
    {"symbol-dce", "call ", General, 1},
    {"duplicate-function-elimination", "call ", General, 1},
    {"normalize-memrefs", "strided<", Loops, 1},
    {"flatten-memref", "memref.load", Loops, 1},
    {"fold-memref-alias-ops", "strided<", Loops},
    {"expand-strided-metadata", "strided<", Loops, 1},
    {"memref-expand", "memref.reshape", Loops},
    {"convert-math-to-funcs", "math.ipowi", Folders, 4, "|convert-ctlz"},

    {"one-shot-bufferize", "tensor<", Linalg, 6,
     "bufferize-function-boundaries allow-return-allocs-from-loops|"
     "allow-return-allocs-from-loops",
     "memref.alloc"},
    {"eliminate-empty-tensors", "tensor.empty", Linalg, 3},
    {"fold-tensor-subset-ops", "_slice", Linalg, 4},
    {"convert-tensor-to-linalg", "tensor.pad", Linalg, 3},
    {"convert-elementwise-to-linalg", "tensor<", Linalg, 2, "",
     "linalg.generic"},
    {"linalg-fuse-elementwise-ops", "tensor<", Linalg, 6},

    {"convert-vector-to-scf", "vector.transfer", Loops, 8,
     "|full-unroll|target-rank=0 full-unroll", "scf.for"},
    {"convert-vector-to-llvm", "vector.", Loops, 4,
     "|vector-contract-lowering=outerproduct"}};

const Pass functionPasses[] = {
    {"arith-expand", "arith.", Folders, 1},
    {"arith-int-range-narrowing", "arith.ext", Ranges, 4,
     "int-bitwidths-supported=32|int-bitwidths-supported=8,16,32|"
     "int-bitwidths-supported=16"},
    {"arith-unsigned-when-equivalent", "arith.", Ranges},
    {"int-range-optimizations", "arith.", Ranges, 3},
    {"arith-emulate-wide-int", "i64", Folders, 1},
    {"memref-emulate-wide-int", "xi64>", Folders, 1},
    {"arith-emulate-unsupported-floats", "f16", Folders, 2,
     "source-types=bf16,f16 target-type=f32"},
    {"math-expand-ops", "math.", Folders, 2},
    {"lower-vector-mask", "vector.mask ", Loops, 8},
    {"lower-vector-multi-reduction", "vector.multi_reduction", Loops, 8,
     "lowering-strategy=inner-parallel|lowering-strategy=inner-reduction"},
    {"lower-vector-to-from-elements-to-shuffle-tree", "_elements", Loops, 4},
    {"control-flow-sink", "scf.if", General, 1},
    {"loop-invariant-code-motion", ".for", Loops},
    {"mem2reg", "memref.alloc", General, 1},
    {"sroa", "memref.alloc", General, 1},
    {"buffer-hoisting", "memref.alloc", Loops, 1},
    {"buffer-loop-hoisting", "memref.alloc", Loops, 1},
    {"promote-buffers-to-stack", "memref.alloc", Loops, 1},

    {"affine-data-copy-generate", "affine.for", Loops, 2,
     "generate-dma=false fast-mem-space=0"},
    {"affine-fold-memref-alias-ops", "strided<", Loops},
    {"affine-loop-coalescing", ".for", Loops, 4},
    {"affine-loop-fusion", "affine.for", Loops, 5,
     "|maximal|mode=producer|mode=sibling"},
    {"affine-loop-invariant-code-motion", "affine.for", Loops, 4},
    {"affine-loop-normalize", "affine.for", Loops, 3, "|promote-single-iter"},
    {"affine-loop-tile", "affine.for", Loops, 4,
     "tile-size=2|tile-size=3|tile-size=2 separate"},
    {"affine-loop-unroll", "affine.for", Loops, 3,
     "unroll-factor=2|unroll-factor=3|unroll-factor=-1|"
     "unroll-factor=2 cleanup-unroll|unroll-factor=4 unroll-up-to-factor"},
    {"affine-loop-unroll-jam", "affine.for", Loops, 3,
     "unroll-jam-factor=2|unroll-jam-factor=3"},
    {"affine-parallelize", "affine.for", Loops, 3, "|parallel-reductions"},
    {"affine-raise-from-memref", "memref.load", Loops, 1},
    {"affine-scalrep", "affine.store", Loops, 4},
    {"affine-simplify-min-max", "affine.for", Loops, 1},
    {"affine-simplify-structures", "affine.", Loops},
    {"affine-super-vectorize", "affine.for", Loops, 3,
     "virtual-vector-size=4|virtual-vector-size=2 vectorize-reductions",
     "vector.transfer"},
    {"affine-expand-index-ops", "linearize_index", Loops, 6},
    {"lower-affine", "affine.", Loops, 2, "", "scf.for scf.if memref.load"},

    {"scf-for-loop-canonicalization", "scf.for", Loops, 1},
    {"scf-for-loop-peeling", "scf.for", Loops, 3, "|peel-front"},
    {"scf-for-loop-range-folding", "scf.for", Loops, 4},
    {"scf-for-loop-specialization", "scf.for", Loops, 1},
    {"scf-for-to-while", "scf.for", Loops},
    {"scf-parallel-for-to-nested-fors", "scf.parallel", Loops, 2, "",
     "scf.for"},
    {"scf-parallel-loop-fusion", "scf.parallel", Loops, 6},
    {"scf-parallel-loop-specialization", "scf.parallel", Loops, 1},
    {"scf-parallel-loop-tiling", "scf.parallel", Loops, 4,
     "parallel-loop-tile-sizes=2,2|"
     "parallel-loop-tile-sizes=2,3 no-min-max-bounds"},
    {"convert-scf-to-cf", "scf.", Loops, 1, "", "cf.br"},
    {"lift-cf-to-scf", "cf.br", Loops, 12},

    {"convert-linalg-to-affine-loops", "linalg.", Linalg, 4, "",
     "affine.for affine.store"},
    {"convert-linalg-to-loops", "linalg.", Linalg, 2, "",
     "scf.for memref.load"},
    {"convert-linalg-to-parallel-loops", "linalg.", Linalg, 4, "",
     "scf.parallel memref.load"},
    {"linalg-fold-unit-extent-dims", "linalg.", Linalg, 4,
     "|use-rank-reducing-slices"},
    {"linalg-generalize-named-ops", "linalg.", Linalg, 2, "", "linalg.generic"},
    {"linalg-inline-scalar-operands", "linalg.generic", Linalg},
    {"linalg-morph-ops", "linalg.", Linalg, 2,
     "named-to-category|named-to-generic|category-to-generic"},
    {"linalg-specialize-generic-ops", "linalg.generic", Linalg, 8}};

auto allPasses() {
  return llvm::concat<const Pass>(modulePasses, functionPasses);
}

std::vector<std::string> stepsOf(const Pass &pass) {
  bool isNested = llvm::any_of(
      functionPasses, [&](const Pass &each) { return &each == &pass; });
  std::vector<std::string> steps;
  for (StringRef options : llvm::split(pass.options, '|')) {
    std::string step = pass.name.str();
    if (!options.empty())
      step += "{" + options.str() + "}";
    // An affine region cannot hold branches.
    if (pass.name == "convert-scf-to-cf")
      step = "lower-affine," + step;
    steps.push_back(isNested ? "func.func(" + step + ")" : step);
  }
  return steps;
}

} // namespace

std::string loweringToLlvm(StringRef ir) {
  const std::pair<StringRef, StringRef> stages[] = {
      {"tensor<", "convert-elementwise-to-linalg,one-shot-bufferize{bufferize-"
                  "function-boundaries allow-return-allocs-from-loops "
                  "function-boundary-type-conversion=identity-layout-map},"
                  "convert-bufferization-to-memref"},
      {"tensor<", "convert-linalg-to-loops"},
      {"linalg.", "convert-linalg-to-loops"},
      {"vector", "func.func(lower-vector-mask,lower-vector-multi-reduction),"
                 "convert-vector-to-scf"},
      {"math.ipowi", "convert-math-to-funcs"},
      {"",
       "expand-strided-metadata,lower-affine,arith-expand,convert-scf-to-cf"},
      {"vector", "convert-vector-to-llvm"},
      {"", "convert-to-llvm,reconcile-unrealized-casts"}};
  std::vector<StringRef> passes;
  for (auto [needs, stage] : stages)
    if (ir.contains(needs) && !llvm::is_contained(passes, stage))
      passes.push_back(stage);
  return llvm::join(passes, ",");
}

std::vector<std::string> drawPipelines(uint64_t seed, uint64_t index,
                                       StringRef ir) {
  generator::Dice dice(~seed, index);
  std::vector<const Pass *> passes;
  for (const Pass &pass : allPasses())
    passes.push_back(&pass);
  std::vector<std::string> pipelines;
  while (pipelines.size() < pipelinesPerProgram) {
    std::vector<std::string> steps;
    std::string made;
    for (int count = dice.oneOf({1, 1, 2, 2, 3, 4}); count > 0; --count) {
      const Pass &pass = **dice.pick(passes, [&](const Pass *each) {
        return ir.contains(each->needs) || StringRef(made).contains(each->needs)
                   ? each->weight
                   : 0;
      });
      std::vector<std::string> choices = stepsOf(pass);
      steps.push_back(dice.among(choices));
      made += " " + pass.makes.str();
    }
    if (dice.chance(15))
      steps.push_back(loweringToLlvm(ir.str() + made));
    pipelines.push_back(llvm::join(steps, ","));
  }
  return pipelines;
}

std::vector<Aim> aimsOf(StringRef text) {
  llvm::SmallVector<StringRef> words;
  llvm::SplitString(text, words, " \t\n,(){}='\"");
  std::vector<Aim> aims;
  for (StringRef word : words)
    for (const Pass &pass : allPasses())
      if (word.ltrim('-') == pass.name)
        aims.push_back({pass.policy, pass.needs});
  return aims;
}

std::vector<std::string> allRandomSteps() {
  std::vector<std::string> steps;
  for (const Pass &pass : allPasses())
    llvm::append_range(steps, stepsOf(pass));
  return steps;
}

} // namespace bittrue
