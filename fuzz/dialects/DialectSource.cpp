#include "fuzz/dialects/DialectSource.h"

#include "fuzz/dialects/Makers.h"

namespace bittrue {
namespace dialects {
namespace {

struct Family {
  llvm::ArrayRef<Maker> (*makers)();
  unsigned weight;
};

struct Recipe {
  llvm::StringRef dialect;
  Kind carried;
  Family families[6];
};

constexpr Recipe recipes[] = {
    {"arith",
     Kind::Scalar,
     {{scalarMakers, 4}, {indexMakers, 2}, {controlMakers, 2}}},
    {"memref",
     Kind::Scalar,
     {{memRefMakers, 6}, {scalarMakers, 1}, {controlMakers, 3}}},
    {"tensor",
     Kind::Tensor,
     {{tensorMakers, 1}, {linalgMakers, 1}, {controlMakers, 1}}},
    {"vector",
     Kind::Vector,
     {{vectorMakers, 4},
      {accessMakers, 4},
      {laneMakers, 2},
      {memRefMakers, 1},
      {controlMakers, 1}}}};

/// So few that values meet, and that an emulation often knows them all.
std::vector<std::string> drawElements(generator::Dice &dice) {
  std::vector<std::string> elements = {
      dice.oneOf({"i4", "i8", "i8", "i16", "i32", "i32", "i32", "i64", "i64"})};
  for (int count = dice.oneOf({0, 1, 1, 2}); count > 0; --count)
    elements.emplace_back(
        dice.oneOf({"i1", "i2", "i4", "i7", "i8", "i16", "i32", "i64", "index",
                    "f16", "bf16", "f32", "f32", "f32", "f64"}));
  return elements;
}

std::string generate(const Recipe &recipe, uint64_t seed, uint64_t index) {
  Writer writer(seed, index);
  writer.elements = drawElements(writer.dice);
  writer.carriedKind = recipe.carried;
  // Each program leaves most ops out, so that the rest meet more often.
  std::vector<Maker> makers;
  for (const Family &family : recipe.families)
    if (family.makers)
      for (const Maker &maker : family.makers())
        makers.push_back({maker.make, maker.weight * family.weight *
                                          writer.dice.oneOf({1, 1, 20})});
  writer.addAny = [&] {
    writer.dice.pick(makers, std::mem_fn(&Maker::weight))->make(writer);
  };
  for (int64_t count = writer.dice.between(2, 7); count > 0; --count)
    writer.addAny();
  return writer.finish();
}

} // namespace
} // namespace dialects

std::vector<llvm::StringRef> generatedDialects() {
  std::vector<llvm::StringRef> names;
  for (const dialects::Recipe &recipe : dialects::recipes)
    names.push_back(recipe.dialect);
  return names;
}

Case generateInDialect(llvm::StringRef dialect, uint64_t seed, uint64_t index) {
  const auto *recipe = llvm::find_if(dialects::recipes, [&](const auto &each) {
    return each.dialect == dialect;
  });
  assert(recipe != std::end(dialects::recipes) && "no such dialect");
  return {.subject = {"kernel", dialects::generate(*recipe, seed, index)}};
}

} // namespace bittrue
