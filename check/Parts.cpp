#include "check/Parts.h"

#include "check/Files.h"
#include "check/Reproducer.h"
#include "check/cpp/Project.h"
#include "ir/Sections.h"
#include "support/TextFile.h"

namespace bittrue {

/// Whether the flags speak of the ports of one function.
static bool isAboutOne(const CheckRequest &request) {
  return !request.inputs.empty() || !request.data.empty() ||
         !request.ranges.empty() ||
         !request.options.engineOptions.csim.cpp.empty();
}

/// The texts of the files of `--against`, by their paths.
static std::map<std::string, std::string>
readOthers(const CheckRequest &request) {
  std::map<std::string, std::string> texts;
  for (const Transformation &each : request.options.transformations)
    if (each.kind == Transformation::Kind::File)
      if (auto bytes = llvm::expectedToOptional(readFile(each.text)))
        texts[each.text] = std::move(*bytes);
  return texts;
}

llvm::Expected<Report> reportOnParts(
    CheckRequest request,
    llvm::function_ref<llvm::Expected<Report>(const CheckRequest &)> examine) {
  const std::string path = request.kernel.path, top = request.kernel.top;
  if (isCppPath(path))
    return examine(request);
  llvm::Expected<std::string> bytes = readFile(path);
  if (!bytes)
    return bytes.takeError();

  std::vector<CheckRequest> parts;
  Report all;
  // Of the files that are checked a section at a time.
  std::map<std::string, std::string> texts;
  auto addFunctions = [&](const std::shared_ptr<const Module> &module) {
    for (const std::string &name : functionsToRun(module, top)) {
      KernelFile &own = parts.emplace_back(request).kernel;
      own.module = module;
      own.top = name;
    }
  };
  llvm::Expected<std::shared_ptr<Module>> whole = Module::read(*bytes, path);
  std::vector<Section> sections = sectionsOf(*bytes);
  if (whole) {
    request.kernel.module = *whole;
    // A reproducer names its own.
    if (top.empty() && !isReproducer(*bytes))
      addFunctions(*whole);
    if (parts.size() < 2 || isAboutOne(request))
      return examine(request);
  } else if (sections.size() == 1) {
    return whole.takeError();
  } else {
    llvm::consumeError(whole.takeError());
    // A file of `--against` with as many sections gives its own of each number.
    std::map<std::string, std::vector<Section>> others;
    for (auto &[name, text] : readOthers(request))
      if (sectionsOf(text).size() == sections.size())
        others[name] = sectionsOf(texts[name] = std::move(text));
    texts.try_emplace(path, *bytes);
    for (auto [number, section] : llvm::enumerate(sections)) {
      for (Transformation &each : request.options.transformations)
        if (auto own = others.find(each.text); own != others.end())
          each.section = own->second[number].inPlace();
      if (auto module = Module::parse(section.inPlace(), path))
        addFunctions(*module);
      else if (!top.empty() && !section.text.contains(top))
        llvm::consumeError(module.takeError());
      else
        addToReport(all, module.takeError(), path);
    }
    if (parts.empty() && all.skipped.empty())
      return refuse({path}, "no section has " +
                                (top.empty() ? "a function to run" : top));
    if (parts.size() > 1 && isAboutOne(request))
      return refuse({path}, "the file has several functions to run; name one "
                            "with --top");
  }

  for (const CheckRequest &part : parts) {
    if (parts.size() == 1 && all.skipped.empty())
      return examine(part);
    addToReport(all, examine(part), path);
  }
  all.functionsChecked = std::exchange(all.filesChecked, std::nullopt);
  for (auto &[name, text] : texts)
    all.sources[name] = std::move(text);
  return all;
}

} // namespace bittrue
