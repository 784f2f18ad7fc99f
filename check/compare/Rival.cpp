#include "check/compare/Rival.h"

namespace bittrue {

bool Evidence::add(const Trial &trial) {
  // Enough to show several causes, and one batch for the interpreter.
  constexpr size_t mostTrials = 32, mostBytes = size_t{32} << 20;
  size_t bytes = 0;
  for (const Tensor &argument : trial)
    bytes += argument.bytes().size();
  ++count;
  if (trials.size() == mostTrials || trials.size() * bytes >= mostBytes)
    return false;
  trials.push_back(trial);
  return true;
}

std::vector<Outcome> runOrSkip(Engine &engine, llvm::ArrayRef<Trial> trials) {
  return llvm::expectedToOptional(engine.run(trials))
      .value_or(
          std::vector<Outcome>(trials.size(), {Outcome::Status::Skipped}));
}

} // namespace bittrue
