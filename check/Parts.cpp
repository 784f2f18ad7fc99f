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

llvm::Expected<Report> reportOnParts(
    CheckRequest request,
    llvm::function_ref<llvm::Expected<Report>(const CheckRequest &)> examine) {
  const std::string path = request.kernel.path, top = request.kernel.top;
  if (isCppPath(path))
    return examine(request);
  llvm::Expected<std::string> bytes = readFile(path);
  if (!bytes)
    return bytes.takeError();

  std::vector<KernelFile> parts;
  Report all;
  auto addFunctions = [&](const std::shared_ptr<const Module> &module) {
    for (const std::string &name : functionsToRun(module, top)) {
      parts.push_back(request.kernel);
      parts.back().module = module;
      parts.back().top = name;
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
    for (const Section &section : sections)
      if (auto module = Module::parse(section.inPlace(), path))
        addFunctions(*module);
      else if (!top.empty() && !section.text.contains(top))
        llvm::consumeError(module.takeError());
      else
        addToReport(all, module.takeError(), path);
    if (parts.empty() && all.skipped.empty())
      return refuse({path}, "no section has " +
                                (top.empty() ? "a function to run" : top));
    if (parts.size() > 1 && isAboutOne(request))
      return refuse({path}, "the file has several functions to run; name one "
                            "with --top");
  }

  for (const KernelFile &part : parts) {
    request.kernel = part;
    if (parts.size() == 1 && all.skipped.empty())
      return examine(request);
    addToReport(all, examine(request), path);
  }
  all.functionsChecked = std::exchange(all.filesChecked, std::nullopt);
  if (!whole)
    all.sources[path] = *bytes;
  return all;
}

} // namespace bittrue
