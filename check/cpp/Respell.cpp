#include "check/cpp/Respell.h"

namespace bittrue {

static auto orderOf(const csim::Site &site) {
  return std::tuple(site.file, site.line, site.column);
}

std::vector<csim::Declared::Spelling>
distinctSpellings(const csim::Declared &declared) {
  using Spelling = csim::Declared::Spelling;
  std::map<decltype(orderOf({})), std::optional<Spelling>> byPlace;
  for (const Spelling &each : declared.spellings)
    if (auto &known =
            byPlace.try_emplace(orderOf(each.span.first), each).first->second;
        known && known->format != each.format)
      known.reset();
  std::vector<Spelling> distinct;
  for (const auto &[place, each] : byPlace)
    if (each)
      distinct.push_back(*each);
  return distinct;
}

static size_t offsetOfSite(llvm::StringRef text, const csim::Site &site) {
  size_t offset = 0;
  for (uint32_t line = 1; line < site.line && offset < text.size(); ++line)
    offset = std::min(text.find('\n', offset), text.size()) + 1;
  return offset + site.column - 1;
}

llvm::Error respell(CppProgram &program, const csim::Declared &declared,
                    std::vector<Respelling> changes) {
  // From the end, so that the other places stay where they are.
  std::ranges::sort(changes, std::greater(), [](const Respelling &change) {
    return orderOf(change.first.first);
  });
  for (const auto &[span, spelling] : changes) {
    const std::string &file = declared.files[span.first.file];
    llvm::Expected<std::string> text = program.textOf(file);
    if (!text)
      return text.takeError();
    llvm::StringRef old = llvm::StringRef(*text).slice(
        offsetOfSite(*text, span.first), offsetOfSite(*text, span.last) + 1);
    if (!old.starts_with("ap_") || !old.ends_with(">"))
      return refuse({file, span.first.line, span.first.column},
                    "this type cannot be written anew");
    program.texts[file] =
        text->replace(old.data() - text->data(), old.size(),
                      spelling + std::string(old.count('\n'), '\n'));
  }
  return llvm::Error::success();
}

} // namespace bittrue
