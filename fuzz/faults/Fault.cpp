#include "fuzz/faults/Faults.h"

#include "ir/ast/Text.h"

namespace bittrue {

llvm::StringRef toString(Fault::Stage stage) {
  static constexpr const char *names[] = {"type rule", "pass",     "builder",
                                          "optimizer", "lowering", "emitter"};
  return names[static_cast<size_t>(stage)];
}

llvm::ArrayRef<Fault> allFaults() {
  static const std::vector<Fault> faults = [] {
    std::vector<Fault> all = sourceFaults();
    llvm::append_range(all, irFaults());
    llvm::sort(all, [](const Fault &left, const Fault &right) {
      return std::tie(left.stage, left.name) <
             std::tie(right.stage, right.name);
    });
    return all;
  }();
  return faults;
}

const Fault *findFault(llvm::StringRef name) {
  for (const Fault &fault : allFaults())
    if (fault.name == name)
      return &fault;
  return nullptr;
}

static std::string faultyIr(const Program &program, const Fault &fault,
                            std::string text) {
  if (fault.editSource) {
    Program edited = program;
    fault.editSource(edited);
    // A wrong type rule may give a type that cannot be built. That compiler
    // would stop with an error, which leaves nothing to find.
    if (auto built = llvm::expectedToOptional(
            ast::compileToIr(std::move(edited.source), program.manner)))
      text = std::move(*built);
  }
  if (!fault.editIr)
    return text;
  std::vector<std::string> lines;
  for (llvm::StringRef line : llvm::split(text, '\n'))
    lines.emplace_back(line);
  fault.editIr(lines, program);
  return llvm::join(lines, "\n");
}

llvm::Expected<Subject> prepare(const Program &program, const Fault *fault) {
  llvm::Expected<std::string> sound =
      ast::compileToIr(program.source, program.manner);
  if (!sound)
    return sound.takeError();
  Subject subject{program.source.top().name, *sound};
  if (!fault)
    return subject;
  std::string faulty = faultyIr(program, *fault, std::move(*sound));
  if (faulty == subject.interp)
    return subject;
  if (std::optional<EngineKind> engine = fault->onlyEngine())
    subject.versions[*engine] = std::move(faulty);
  else if (fault->stage == Fault::Stage::Optimizer)
    subject.optimized = std::move(faulty);
  else
    subject.interp = std::move(faulty);
  return subject;
}

} // namespace bittrue
