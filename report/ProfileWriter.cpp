#include "report/ProfileWriter.h"

#include "data/Json.h"
#include "report/Excerpt.h"
#include "report/Table.h"

namespace bittrue {
namespace {

Row rowOf(const ValueProfile &value, llvm::StringRef file) {
  return {value.name,
          value.line(file),
          value.spell(value.type),
          shortly(value.range),
          value.narrowest        ? value.spell(*value.narrowest)
          : value.type.isFloat() ? ""
                                 : "unknown",
          value.wrapped
              ? llvm::formatv("{0} {1}", value.wrapped,
                              value.saturates ? "saturated" : "wrapped")
                    .str()
              : "",
          value.rounding && value.rounding->largest > 0
              ? roughly(value.rounding->largest) + ", mean " +
                    roughly(value.rounding->mean)
              : "",
          value.proved ? shortly(*value.proved) : ""};
}

llvm::json::Value realToJson(double value) {
  return toJson(Number::fromDouble(value));
}

} // namespace

void writeProfile(const Profile &profile, llvm::raw_ostream &out) {
  for (llvm::StringRef kind : valueKinds) {
    std::vector<Row> rows = {{kind.str(), "line", "type", "seen", "would fit",
                              "overflow", "rounding error", "proved"}};
    for (const ValueProfile &value : profile.values)
      if (value.kind == kind)
        rows.push_back(rowOf(value, profile.file));
    if (llvm::none_of(profile.values, [](const ValueProfile &value) {
          return value.proved.has_value();
        }))
      rows.front().pop_back();
    writeTable(rows, out);
  }
  std::vector<Row> rows = {{"lost most", "line", "in all", "at the outputs"}};
  for (size_t index : llvm::ArrayRef(profile.ranking).take_front(10)) {
    const ValueProfile &value = profile.values[index];
    rows.push_back({value.name, value.line(profile.file), roughly(value.lost),
                    value.effect ? roughly(*value.effect) : ""});
  }
  writeTable(rows, out);
  rows = {
      {"output", "largest error", "at", "mean", "largest relative", "SQNR"}};
  for (const OutputError &error : profile.outputs)
    rows.push_back({error.name, roughly(error.largest), error.worstCell,
                    roughly(error.mean), roughly(error.largestRelative),
                    roughly(error.sqnr) + " dB"});
  writeTable(rows, out);
  rows = {{"stream", "line", "depth", "needs"}};
  for (const StreamProfile &stream : profile.streams)
    rows.push_back({stream.name, std::to_string(stream.location.line),
                    std::to_string(stream.depth),
                    std::to_string(stream.needs)});
  writeTable(rows, out);

  Row missed;
  for (auto [line, count] : profile.coverage.lines)
    if (count == 0)
      missed.push_back(std::to_string(line));
  size_t all = profile.coverage.lines.size();
  if (all == 0)
    return;
  out << "reached " << all - missed.size() << " of " << all << " lines"
      << (missed.empty() ? "" : ", not ")
      << llvm::join(llvm::ArrayRef(missed).take_front(20), ", ")
      << (missed.size() > 20 ? ", ...\n" : "\n");
}

void addProfile(const Profile &profile, llvm::json::Object &report) {
  using llvm::json::Array, llvm::json::Object;
  Array values, outputs, missed, streams;
  for (const ValueProfile &value : profile.values) {
    Object object{{"name", utf8(value.name)},
                  {"kind", value.kind},
                  {"type", value.spell(value.type)},
                  {"location", Object{{"file", utf8(value.location.file)},
                                      {"line", value.location.line},
                                      {"column", value.location.column}}},
                  {"count", value.count},
                  {"min", toJson(value.range.low)},
                  {"max", toJson(value.range.high)},
                  {"typeMin", toJson(value.typeRange.low)},
                  {"typeMax", toJson(value.typeRange.high)},
                  {"exactMin", toJson(value.exactRange.low)},
                  {"exactMax", toJson(value.exactRange.high)},
                  {"wrapped", value.wrapped},
                  {"saturates", value.saturates},
                  {"lost", realToJson(value.lost)}};
    if (value.narrowest) {
      object["narrowest"] = value.spell(*value.narrowest);
      object["bits"] = value.narrowest->width;
    }
    if (value.rounding) {
      object["largestError"] = realToJson(value.rounding->largest);
      object["meanError"] = realToJson(value.rounding->mean);
    }
    if (value.effect)
      object["effect"] = realToJson(*value.effect);
    if (value.proved) {
      object["provedMin"] = toJson(value.proved->low);
      object["provedMax"] = toJson(value.proved->high);
    }
    if (value.caller)
      object["caller"] = value.caller;
    if (value.scale)
      object["scale"] = *value.scale;
    values.push_back(std::move(object));
  }
  for (const OutputError &error : profile.outputs)
    outputs.push_back(
        Object{{"name", error.name},
               {"cells", error.cells},
               {"worstCell", error.worstCell},
               {"largest", realToJson(error.largest)},
               {"mean", realToJson(error.mean)},
               {"largestRelative", realToJson(error.largestRelative)},
               {"sqnr", realToJson(error.sqnr)},
               {"outside", error.outside}});
  for (auto [line, count] : profile.coverage.lines)
    if (count == 0)
      missed.push_back(line);
  for (const StreamProfile &stream : profile.streams)
    streams.push_back(Object{{"name", utf8(stream.name)},
                             {"line", stream.location.line},
                             {"depth", stream.depth},
                             {"needs", stream.needs}});
  report["streams"] = std::move(streams);
  report["values"] = std::move(values);
  report["ranking"] = Array(profile.ranking);
  report["errors"] = std::move(outputs);
  report["coverage"] = Object{{"lines", profile.coverage.lines.size()},
                              {"missed", std::move(missed)}};
}

} // namespace bittrue
