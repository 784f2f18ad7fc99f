#include "sim/csim/Build.h"

#include "sim/csim/Sources.h"

#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/Threading.h"

#include <thread>

namespace bittrue {

Build::Build(std::optional<Unit> own, CsimOptions options)
    : own(std::move(own)), options(std::move(options)),
      objects(this->own ? 1 : this->options.cpp.files.size()),
      result(std::async(std::launch::async, [this] { return build(); })) {}

Build::~Build() {
  abandoned = true;
  result.wait();
}

std::vector<BuildResult>
Build::forEachSource(llvm::function_ref<BuildResult(size_t)> compile) const {
  std::vector<BuildResult> results(objects.size());
  std::atomic<size_t> next = 0;
  std::vector<std::jthread> threads(std::min<size_t>(
      results.size(), llvm::hardware_concurrency().compute_thread_count()));
  for (std::jthread &thread : threads)
    thread = std::jthread([&] {
      for (size_t index; (index = next++) < results.size();)
        results[index] = compile(index);
    });
  threads.clear();
  return results;
}

BuildResult Build::compileWithSurvey() {
  const CppProgram &program = options.cpp;
  std::vector<csim::Declared> surveys;
  // A place is a number among the files, which all sources must count alike.
  std::vector<std::string> files;
  for (BuildResult &each : forEachSource([&](size_t index) {
         return compiler.compile(unitOfSource(program, index), {"survey"}, "");
       })) {
    if (each.status != BuildResult::Status::Built)
      return each;
    for (const std::string &file : each.declared.files)
      if (!llvm::is_contained(files, "file=" + file))
        files.push_back("file=" + file);
    surveys.push_back(std::move(each.declared));
  }
  BuildResult refusal{BuildResult::Status::NoTop};
  ChosenTop top{};
  llvm::handleAllErrors(chooseCppTop(program, surveys).moveInto(top),
                        [&](const LocatedError &error) {
                          refusal.message = error.text;
                          refusal.location = error.location;
                        });
  if (!top.function)
    return refusal;

  std::vector<BuildResult> results = forEachSource([&](size_t index) {
    std::vector<std::string> words = files;
    words.push_back("source=" + (index ? std::to_string(index) : ""));
    return compiler.compile(
        unitOfSource(program, index,
                     index == top.file ? top.function : nullptr),
        words, objects[index].path());
  });
  csim::Declared &all = results[top.file].declared;
  for (const BuildResult &each : results) {
    if (each.status != BuildResult::Status::Built)
      return each;
    if (&each.declared == &all)
      continue;
    llvm::append_range(results[top.file].bitcodes, each.bitcodes);
    llvm::append_range(all.assignments, each.declared.assignments);
    llvm::append_range(all.spellings, each.declared.spellings);
  }
  return results[top.file];
}

BuildResult Build::compileAll() {
  if (own)
    return compiler.compile(*own, {}, objects.front().path());
  // Most often there is one source, and the name of its top is known.
  const CppProgram &program = options.cpp;
  csim::Declared::Function top{program.top, {}, true, true, true, ""};
  if (Unit unit = unitOfSource(program, 0, &top);
      objects.size() == 1 && !unit.isC() &&
      llvm::Regex("^[A-Za-z_][A-Za-z0-9_]*$").match(program.top))
    if (BuildResult compiled =
            compiler.compile(unit, {"source="}, objects.front().path());
        compiled.location.file != testbenchFile)
      return compiled;
  return compileWithSurvey();
}

BuildResult Build::build() {
  using Status = BuildResult::Status;
  BuildResult compiled = compileAll();
  // Code that is to be timed must be what was asked for.
  if (compiled.status == Status::TimedOut && !abandoned && !options.elapsed &&
      std::exchange(options.optimize, false))
    compiled = compileAll();
  // The user's `constexpr` numbers must stay constants.
  if (compiled.status == Status::Rejected && options.observes) {
    compiler.observation = 1;
    compiled = compileAll();
  }
  if (compiled.status != Status::Built)
    return compiled;
  std::vector<std::string> paths;
  for (const ScratchFile &object : objects)
    paths.push_back(object.path());
  BuildResult linked = compiler.link(std::move(paths), library());
  return linked.status == Status::Built ? compiled : linked;
}

std::set<std::string> Build::undefinedSymbols() const {
  using llvm::object::ObjectFile, llvm::object::SymbolRef;
  std::set<std::string> names;
  if (auto file =
          llvm::expectedToOptional(ObjectFile::createObjectFile(library())))
    for (const SymbolRef &symbol : file->getBinary()->symbols())
      if (llvm::expectedToOptional(symbol.getFlags()).value_or(0) &
          SymbolRef::SF_Undefined)
        names.emplace(llvm::expectedToOptional(symbol.getName()).value_or(""));
  return names;
}

} // namespace bittrue
