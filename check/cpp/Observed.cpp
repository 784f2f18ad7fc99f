#include "check/cpp/Observed.h"

#include "check/cpp/Respell.h"
#include "sim/csim/Cells.h"
#include "sim/csim/Faults.h"

#include "llvm/ADT/StringExtras.h"

#include <bit>

namespace bittrue {

llvm::Expected<ObservedCpp> ObservedCpp::make(const Kernel &kernel,
                                              CsimOptions options) {
  options.observes = true;
  options.optimize = false;
  options.hlsInclude.clear();
  ObservedCpp made;
  made.kernel = kernel;
  made.options = options;
  if (llvm::Error error = makeCsim(kernel, options).moveInto(made.engine))
    return error;
  if (llvm::Error error = made.engine->run({}).takeError())
    return error;
  made.declared = *llvm::cantFail(made.engine->declarations());
  made.spellings = distinctSpellings(made.declared);
  return made;
}

std::optional<ObservedCpp>
ObservedCpp::retyped(const Retyping &retyping) const {
  CsimOptions changed = options;
  std::vector<Respelling> changes;
  for (const auto &[index, format] : retyping)
    changes.emplace_back(spellings[index].span, spellingOf(format));
  if (llvm::errorToBool(respell(changed.cpp, declared, std::move(changes))))
    return std::nullopt;
  return llvm::expectedToOptional(make(kernel, std::move(changed)));
}

std::string ObservedCpp::nameOf(const csim::Conversion &conversion) const {
  const csim::Element &element = conversion.format.element;
  auto [name, isNew] =
      names.try_emplace({std::bit_cast<uint64_t>(conversion.site),
                         element.width, element.fraction});
  if (!isNew)
    return name->second;
  const csim::Declared::Assignment *innermost = nullptr;
  for (const csim::Declared::Assignment &each : declared.assignments)
    if (each.span.contains(conversion.site) &&
        (conversion.kind == csim::Conversion::Unset ||
         each.format == conversion.format) &&
        (!innermost || (innermost->span.contains(each.span.first) &&
                        innermost->span.contains(each.span.last))))
      innermost = &each;
  return name->second = innermost ? innermost->name : "";
}

ConversionPlace ObservedCpp::placeOf(const csim::Conversion &conversion) const {
  const csim::Site &site = conversion.site, &outer = conversion.outer;
  std::string name = nameOf(conversion);
  // All assignments to a variable count as one place.
  bool isVariable = !name.empty() && !llvm::is_contained(name, ' ');
  return {site.file, isVariable ? 0 : site.line, name,
          outer.file == site.file && outer.line == site.line ? 0 : outer.line};
}

Location ObservedCpp::locate(const csim::Site &site) const {
  return locationOf(site, declared)
      .value_or(Location{options.cpp.files.front()});
}

Retyping ObservedCpp::having(llvm::ArrayRef<csim::Format> formats) const {
  Retyping retyping;
  for (auto [index, spelling] : llvm::enumerate(spellings))
    if (llvm::is_contained(formats, spelling.format))
      retyping[index] = spelling.format;
  return retyping;
}

} // namespace bittrue
