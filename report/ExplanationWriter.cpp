#include "report/ExplanationWriter.h"

#include "data/Json.h"
#include "report/DistanceWriter.h"
#include "report/Excerpt.h"

#include "llvm/Support/Format.h"

namespace bittrue {
namespace {

using Color = llvm::raw_ostream::Colors;

void writeBold(llvm::raw_ostream &out, const llvm::Twine &text,
               Color color = Color::SAVEDCOLOR) {
  out.changeColor(color, /*Bold=*/true) << printable(text.str());
  out.resetColor();
}

std::string headOf(const Step &step) {
  std::string head =
      "line " + std::to_string(step.location.line) + ", " + step.op;
  if (!step.label.empty())
    head += " '" + step.label + "'";
  return head;
}

/// In groups of eight bits from the lowest, or in hex if that would be long.
std::string spelled(llvm::StringRef bits) {
  bool isHex = bits.size() > 64;
  std::string text;
  for (size_t size = isHex ? 4 : 8; !bits.empty();
       bits = bits.drop_back(std::min(size, bits.size()))) {
    unsigned digit = 0;
    bits.take_back(size).getAsInteger(2, digit);
    text.insert(0,
                isHex ? std::string(1, llvm::hexdigit(digit))
                      : bits.take_back(size).str() + (text.empty() ? "" : "_"));
  }
  return text == "?" ? "poison" : (isHex ? "0x" : "0b") + text;
}

void writeInFull(const llvm::Twine &opening, const Step &step,
                 llvm::raw_ostream &out) {
  writeBold(out, "  " + opening + " ");
  out << printable(headOf(step))
      << (step.source ? ", from " + printable(toString(*step.source)) : "")
      << '\n';
  if (!step.context.empty())
    out << "    with " << printable(llvm::join(step.context, ", ")) << '\n';
  std::vector<Reading> rows = step.operands;
  for (auto [index, row] : llvm::enumerate(rows))
    row.name = "operand " + std::to_string(index);
  llvm::append_range(rows, step.results);
  size_t names = 0, numbers = 0;
  for (const Reading &row : rows) {
    names = std::max(names, row.name.size());
    numbers = std::max(numbers, row.number.size());
  }
  for (const Reading &row : rows)
    out.indent(4) << llvm::left_justify(row.name, names + 2)
                  << llvm::right_justify(row.number, numbers) << "  "
                  << spelled(row.bits) << '\n';
}

void writeSteps(const Explanation &explanation, llvm::raw_ostream &out) {
  llvm::ArrayRef<Step> steps = explanation.steps;
  // The first differing op of a TOSA graph is in the finding's own words.
  if (steps.empty() || (explanation.diverges &&
                        (steps[0].op.starts_with("tosa.") ||
                         (explanation.isSure && steps[0].results.empty()))))
    return;
  if (explanation.diverges)
    writeInFull(explanation.program.empty()
                    ? "they part at"
                    : "in " + explanation.program + ", they part at",
                steps.consume_front(), out);
  if (std::optional<Step> original = explanation.counterpart) {
    original->results.clear();
    writeInFull("where the original has", *original, out);
  }
  if (!steps.empty())
    writeBold(out, explanation.diverges ? "  and from there\n"
                                        : "  interp has it from\n");
  for (const Step &step : steps) {
    std::vector<std::string> values;
    for (const Reading &result : step.results)
      values.push_back(result.number);
    out.indent(4) << printable(headOf(step)) << (values.empty() ? "" : ": ")
                  << llvm::join(values, " against ") << '\n';
    if (&step == steps.data() && explanation.omitted)
      out << "    ... " << explanation.omitted << " more\n";
  }
}

/// The lines that differ, with two more on each side.
void writeChange(const Explanation &explanation, llvm::raw_ostream &out) {
  constexpr size_t margin = 2, mostLines = 30;
  llvm::SmallVector<llvm::StringRef, 0> before(
      llvm::split(llvm::StringRef(explanation.before).rtrim(), '\n')),
      after(llvm::split(llvm::StringRef(explanation.after).rtrim(), '\n'));
  size_t head = std::ranges::mismatch(before, after).in1 - before.begin();
  size_t tail = std::mismatch(before.rbegin(), before.rend() - head,
                              after.rbegin(), after.rend() - head)
                    .first -
                before.rbegin();
  for (auto [side, lines] :
       {std::pair("before", llvm::ArrayRef(before)), {"after", after}}) {
    writeBold(out, llvm::Twine("  ") + side + " the pass\n");
    lines = lines.drop_front(head - std::min(head, margin))
                .drop_back(tail - std::min(tail, margin));
    for (llvm::StringRef line : lines.take_front(mostLines))
      out.indent(4) << excerpt(line, 0).line << '\n';
    if (lines.size() > mostLines)
      out << "    ... " << lines.size() - mostLines << " more lines\n";
  }
}

using llvm::json::Array;
using llvm::json::Object;

std::string validText(const std::string &text) {
  return llvm::json::isUTF8(text) ? text : llvm::json::fixUTF8(text);
}

Object placeToJson(const Location &place) {
  return Object{{"file", validText(place.file)},
                {"line", place.line},
                {"column", place.column}};
}

Array readingsToJson(llvm::ArrayRef<Reading> readings) {
  Array list;
  for (const Reading &reading : readings) {
    Object object{{"number", reading.number}, {"bits", reading.bits}};
    if (!reading.name.empty())
      object["engine"] = reading.name;
    list.push_back(std::move(object));
  }
  return list;
}

Object stepToJson(const Step &step) {
  Object object{{"location", placeToJson(step.location)},
                {"op", step.op},
                {"name", validText(step.label)},
                {"context", Array(llvm::map_range(step.context, validText))},
                {"operands", readingsToJson(step.operands)},
                {"results", readingsToJson(step.results)}};
  if (step.source)
    object["source"] = placeToJson(*step.source);
  return object;
}

} // namespace

std::string describeErrors(const SampleErrors &errors) {
  std::string text =
      errors.differing == 1
          ? llvm::formatv("only sample {0} differs", errors.first).str()
          : llvm::formatv("{0} of {1} samples differ; the first is sample {2}",
                          errors.differing, errors.samples, errors.first)
                .str();
  if (errors.largest == 0)
    return text;
  if (errors.differing > 1)
    text += ", and the worst is sample " + std::to_string(errors.worst);
  if (std::isinf(errors.largest))
    return text + ", where only one side has a finite number";
  llvm::raw_string_ostream(text)
      << ", with an error of " << llvm::format("%.6g", errors.largest);
  return text;
}

void writeExplanation(const Explanation &explanation, llvm::raw_ostream &out) {
  if (explanation.samples)
    out << "  " << describeErrors(*explanation.samples) << '\n';
  if (const auto &map = explanation.map; map && map->differing > 1)
    out << "  " << map->differing << " of its "
        << llvm::product_of(map->shape, int64_t{1}) << " cells differ\n";
  if (const auto &distance = explanation.distance)
    out << (explanation.areLayersMeasured ? "  at the output, " : "  in all, ")
        << describeDistance(*distance) << '\n';
  writeSteps(explanation, out);
  auto write = [&](const char *name, const std::string &text) {
    if (text.empty())
      return;
    writeBold(out, name, Color::CYAN);
    out << printable(text) << '\n';
  };
  write("  note: ", explanation.remark);
  write(explanation.isSure == false ? "  possible cause: " : "  cause: ",
        explanation.cause);
  if (!explanation.rounding.empty())
    write("  to reproduce: ", "--rounding " + explanation.rounding);
  for (const std::string &other : explanation.otherCauses)
    write("  or: ", other);
  writeLayers(explanation, out);
  if (!explanation.before.empty())
    writeChange(explanation, out);
}

llvm::json::Value toJson(const Explanation &explanation) {
  Array steps, mends;
  for (const Step &step : explanation.steps)
    steps.push_back(stepToJson(step));
  for (const Mend &mend : explanation.mends)
    mends.push_back(Object{{"description", mend.description},
                           {"line", mend.line},
                           {"text", mend.text}});
  Object object{{"steps", std::move(steps)},
                {"diverges", explanation.diverges},
                {"mends", std::move(mends)}};
  for (auto [key, text] : {std::pair("cause", &explanation.cause),
                           {"program", &explanation.program},
                           {"remark", &explanation.remark},
                           {"rounding", &explanation.rounding},
                           {"before", &explanation.before},
                           {"after", &explanation.after}})
    if (!text->empty())
      object[key] = validText(*text);
  if (explanation.counterpart)
    object["counterpart"] = stepToJson(*explanation.counterpart);
  if (explanation.isSure)
    object["sure"] = *explanation.isSure;
  if (!explanation.otherCauses.empty())
    object["otherCauses"] =
        Array(llvm::map_range(explanation.otherCauses, validText));
  if (explanation.distance)
    object["distance"] = toJson(*explanation.distance);
  if (!explanation.layers.empty())
    object["layers"] = Array(
        llvm::map_range(explanation.layers, [](const LayerDistance &layer) {
          return toJson(layer);
        }));
  if (explanation.map)
    object["differingCells"] = explanation.map->differing;
  if (const std::optional<SampleErrors> &errors = explanation.samples)
    object["samples"] =
        Object{{"count", errors->samples},
               {"differing", errors->differing},
               {"first", errors->first},
               {"worst", errors->worst},
               {"largestError", toJson(Number::fromDouble(errors->largest))}};
  return object;
}

} // namespace bittrue
