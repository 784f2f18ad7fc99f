#include "report/TuningWriter.h"

#include "data/Json.h"
#include "report/Excerpt.h"
#include "report/Table.h"

namespace bittrue {

std::string TunedType::remark() const {
  switch (basis) {
  case Basis::Proved:
    return "proved";
  case Basis::Data:
    return bound ? llvm::formatv("held on this data; {0} more are proved to do",
                                 boundWidth - after.width)
                 : std::string("held on this data");
  case Basis::Overflows:
    return "overflow on this data, within the budget";
  case Basis::Pinned:
    return "pinned";
  case Basis::Sliced:
    return "kept, since the code depends on its width";
  case Basis::Untried:
    return "kept, since no other width could be tried";
  case Basis::Unused:
    break;
  }
  return "kept, since no input reached it";
}

void writeTuning(const Tuning &tuning, llvm::raw_ostream &out) {
  std::vector<Row> rows = {
      {"name", "line", "before", "after", "seen", "integer bits"}};
  for (const TunedType &type : tuning.types)
    rows.push_back({type.name, std::to_string(type.location.line),
                    type.spelledBefore, type.spelledAfter,
                    type.seen ? shortly(*type.seen) : "", type.remark()});
  writeTable(rows, out);
  rows = {{"output", "types", "SQNR", "largest error"}};
  for (auto [when, scores] :
       {std::pair("before", &tuning.before), {"after", &tuning.after}})
    for (const OutputScore &score : *scores) {
      rows.push_back({score.name, when, roughly(score.sqnr) + " dB",
                      roughly(score.largest)});
      if (score.sameClass) {
        rows.front().resize(5, "same top class");
        rows.back().push_back(roughly(100 * *score.sameClass) + "%");
      }
    }
  writeTable(rows, out);
  if (!tuning.assumptions.empty())
    out << printable("proofs are for " + llvm::join(tuning.assumptions, ", "))
        << '\n';
}

void addTuning(const Tuning &tuning, llvm::json::Object &report) {
  using llvm::json::Array, llvm::json::Object;
  constexpr const char *bases[] = {"proved", "data",    "overflows", "pinned",
                                   "sliced", "untried", "unused"};
  auto real = [](double value) { return toJson(Number::fromDouble(value)); };
  auto scoresOf = [&](llvm::ArrayRef<OutputScore> scores) {
    Array all;
    for (const OutputScore &score : scores)
      all.push_back(Object{{"name", utf8(score.name)},
                           {"sqnr", real(score.sqnr)},
                           {"largest", real(score.largest)},
                           {"outside", score.outside},
                           {"sameClass", score.sameClass}});
    return all;
  };
  Array types;
  for (const TunedType &type : tuning.types) {
    Object object{{"name", utf8(type.name)},
                  {"location", Object{{"file", utf8(type.location.file)},
                                      {"line", type.location.line},
                                      {"column", type.location.column}}},
                  {"copies", type.copies},
                  {"before", type.spelledBefore},
                  {"after", type.spelledAfter},
                  {"width", type.after.width},
                  {"fraction", type.after.fraction},
                  {"signed", type.after.isSigned},
                  {"basis", bases[static_cast<int>(type.basis)]}};
    if (type.seen) {
      object["min"] = toJson(type.seen->low);
      object["max"] = toJson(type.seen->high);
    }
    if (type.bound) {
      object["provedMin"] = toJson(type.bound->low);
      object["provedMax"] = toJson(type.bound->high);
    }
    types.push_back(std::move(object));
  }
  report["types"] = std::move(types);
  report["bits"] = tuning.bits;
  report["bitsBefore"] = tuning.bitsBefore;
  report["errors"] = scoresOf(tuning.after);
  report["errorsBefore"] = scoresOf(tuning.before);
  report["assumptions"] = Array(llvm::map_range(tuning.assumptions, utf8));
  report["candidates"] = tuning.tried.size();
  if (!tuning.written.empty())
    report["written"] = utf8(tuning.written);
}

} // namespace bittrue
