#include "report/Repeats.h"

#include "support/Text.h"

#include "llvm/ADT/StringExtras.h"

namespace bittrue {

/// The message without its numbers and its quoted names.
static std::string gistOf(llvm::StringRef message) {
  std::string gist;
  while (!message.empty()) {
    auto [words, rest] = message.split(" '");
    llvm::copy_if(words, std::back_inserter(gist), std::not_fn(llvm::isDigit));
    message = rest.split('\'').second;
  }
  return gist;
}

std::vector<Finding> foldRepeats(const Report &report) {
  constexpr size_t fewest = 4, mostLines = 12;
  using Group = std::vector<const Finding *>;
  std::map<std::array<std::string, 3>, Group> groups;
  std::vector<const Group *> groupOf;
  for (const Finding &finding : report.findings) {
    Group *group = finding.isError()
                       ? nullptr
                       : &groups[{finding.rule, finding.location.file,
                                  gistOf(finding.message)}];
    if (group)
      group->push_back(&finding);
    groupOf.push_back(group);
  }
  std::vector<Finding> folded;
  for (auto [finding, group] : llvm::zip(report.findings, groupOf)) {
    bool isRepeated = group && group->size() >= fewest;
    if (isRepeated && &finding != group->front())
      continue;
    folded.push_back(finding);
    if (!isRepeated)
      continue;
    std::vector<std::string> lines;
    for (const Finding *other :
         llvm::ArrayRef(*group).drop_front().take_front(mostLines))
      lines.push_back(std::to_string(other->location.line));
    folded.back().notes.push_back(
        {"the same in " + counted(group->size() - 1, "more place") +
         ", in lines " + llvm::join(lines, ", ") +
         (group->size() - 1 > mostLines ? ", ...; --format json lists all"
                                        : "")});
  }
  return folded;
}

} // namespace bittrue
