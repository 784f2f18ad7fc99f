#include "fuzz/programs/Generator.h"

#include "fuzz/programs/generator/Maker.h"

namespace bittrue {

llvm::StringRef toString(Policy policy) {
  static constexpr const char *names[] = {"general", "folders", "ranges",
                                          "loops", "linalg"};
  return names[static_cast<size_t>(policy)];
}

Program generateProgram(uint64_t seed, uint64_t index,
                        const GeneratorOptions &options) {
  return generator::Maker(seed, index, options).makeProgram();
}

} // namespace bittrue
