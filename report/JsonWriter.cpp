// The report as JSON, for scripts.
#include "data/Json.h"
#include "report/Excerpt.h"
#include "report/ExplanationWriter.h"
#include "report/ProfileWriter.h"
#include "report/Summary.h"
#include "report/TuningWriter.h"
#include "support/Stored.h"

namespace bittrue {
namespace {

using bittrue::toJson;
using llvm::json::Array;
using llvm::json::Object;
using llvm::json::Value;

void addText(Object &object, llvm::StringRef key, llvm::StringRef text) {
  if (!text.empty())
    object[key] = utf8(text);
}

Object place(const Location &location) {
  return Object{{"file", utf8(location.file)},
                {"line", location.line},
                {"column", location.column}};
}

Object withPlace(Object object, const Location &location) {
  if (!location.file.empty())
    object["location"] = place(location);
  return object;
}

Array notes(llvm::ArrayRef<Note> notes) {
  Array list;
  for (const Note &note : notes)
    list.push_back(
        withPlace(Object{{"message", utf8(note.message)}}, note.location));
  return list;
}

Object byName(llvm::ArrayRef<NamedValue> values) {
  Object object;
  for (const NamedValue &value : values)
    object[utf8(value.name)] = value.value;
  return object;
}

/// What the quantised ones among `values` stand for, if there are any.
void addReals(Object &object, llvm::StringRef key,
              llvm::ArrayRef<NamedValue> values) {
  Object reals;
  for (const NamedValue &value : values)
    if (value.real)
      reals[utf8(value.name)] = *value.real;
  if (!reals.empty())
    object[key] = std::move(reals);
}

Object callOf(llvm::ArrayRef<NamedValue> inputs) {
  return Object{{"inputs", Array(llvm::map_range(
                               inputs, std::mem_fn(&NamedValue::value)))}};
}

/// The example is itself a file for `--input`.
Object toJson(const Example &example) {
  Object object = callOf(example.inputs);
  if (!example.earlier.empty()) {
    Array calls;
    for (const std::vector<NamedValue> &inputs : example.earlier)
      calls.push_back(callOf(inputs));
    calls.push_back(callOf(example.inputs));
    object["calls"] = std::move(calls);
  }
  addText(object, "cell", example.cell);
  if (example.sample)
    object["sample"] = *example.sample;
  if (!example.answers.empty())
    object["answers"] = byName(example.answers);
  addReals(object, "realInputs", example.inputs);
  addReals(object, "realAnswers", example.answers);
  return object;
}

Object counts(const TrialCounts &trials) {
  Object object{{"compared", trials.compared},
                {"undefined", trials.undefined},
                {"overBudget", trials.overBudget},
                {"exhaustive", trials.exhaustive}};
  if (trials.seed)
    object["seed"] = toJson(Number(*trials.seed));
  return object;
}

bool holdsObjects(const Value &value) {
  const Array *list = value.getAsArray();
  return list && !list->empty() && list->front().getAsObject();
}

/// Keys are sorted and each has a line; a tensor stays on the line of its key.
void print(const Value &value, llvm::json::OStream &out) {
  if (const Object *object = value.getAsObject()) {
    out.objectBegin();
    for (const Object::value_type *member :
         llvm::json::sortedElements(*object)) {
      out.attributeBegin(member->first);
      print(member->second, out);
      out.attributeEnd();
    }
    out.objectEnd();
  } else if (holdsObjects(value)) {
    out.array([&] {
      for (const Value &item : *value.getAsArray())
        print(item, out);
    });
  } else {
    out.rawValue(formatJson(value));
  }
}

Array findings(const Report &report) {
  Array list;
  for (const Finding &finding : report.findings) {
    list.push_back(toJson(finding));
    if (report.isError(finding))
      (*list.back().getAsObject())["severity"] = "error";
  }
  return list;
}

} // namespace

Value toJson(const Finding &finding) {
  Object object;
  stored::fields(
      const_cast<Finding &>(finding),
      llvm::makeVisitor(
          [&](const char *key, const std::string &text) {
            addText(object, key, text);
          },
          [&](const char *key, const Location &at) { object[key] = place(at); },
          [&](const char *key, const std::vector<Note> &all) {
            if (!all.empty())
              object[key] = notes(all);
          },
          [&](const char *key, const auto &member) {
            if constexpr (std::is_enum_v<std::decay_t<decltype(member)>>)
              object[key] = toString(member);
            else if (member)
              object[key] = toJson(*member);
          }));
  return object;
}

void writeJson(const Report &report, llvm::raw_ostream &out) {
  writeJsonWith(report, {}, out);
}

void writeJsonWith(const Report &report, Object more, llvm::raw_ostream &out) {
  Object object{{"version", 1},
                {"status", exitStatus(report)},
                {"findings", findings(report)}};
  addText(object, "summary", describeWork(report));
  addText(object, "printed", report.printed);
  if (report.trials || report.filesLinted)
    object["trials"] = counts(report.trials.value_or(TrialCounts()));
  if (report.outputs) {
    object["outputs"] = byName(*report.outputs);
    addReals(object, "realOutputs", *report.outputs);
  }
  if (report.programs)
    object["programs"] = *report.programs;
  if (report.filesLinted || report.filesChecked)
    object["files"] =
        report.filesLinted ? *report.filesLinted : *report.filesChecked;
  if (report.functionsChecked)
    object["functions"] = *report.functionsChecked;
  if (const std::optional<Proof> &proof = report.proof) {
    object["proof"] = toString(proof->verdict);
    if (proof->verdict == Proof::Verdict::Proved)
      object["proved"] = Object{
          {"claims", Array(llvm::map_range(proof->claims, utf8))},
          {"assumptions", Array(llvm::map_range(proof->assumptions, utf8))}};
    else if (proof->verdict == Proof::Verdict::Unknown)
      object["obstacles"] = notes(proof->obstacles);
  }
  if (report.known)
    object["known"] = report.known;
  if (!report.engines.empty())
    object["engines"] = Array(llvm::map_range(report.engines, utf8));
  if (!report.warnings.empty())
    object["warnings"] = notes(report.warnings);
  if (report.profile)
    addProfile(*report.profile, object);
  if (report.tuning)
    addTuning(*report.tuning, object);
  if (!report.mended.empty())
    object["mended"] = notes(report.mended);
  Array skipped, refused;
  for (const SkippedEngine &engine : report.skipped)
    (engine.isRefusal ? refused : skipped)
        .push_back(withPlace(
            Object{{engine.isRefusal ? "file" : "engine", utf8(engine.engine)},
                   {"reason", utf8(engine.reason)}},
            engine.location));
  if (!skipped.empty())
    object["skipped"] = std::move(skipped);
  if (!refused.empty())
    object["refused"] = std::move(refused);
  for (auto &[key, value] : more)
    object[key] = std::move(value);

  llvm::json::OStream stream(out, 2);
  print(std::move(object), stream);
  out << '\n';
}

} // namespace bittrue
