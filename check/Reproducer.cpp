#include "check/Reproducer.h"

#include "data/Json.h"
#include "data/JsonFile.h"
#include "ir/rounding/Network.h"
#include "sim/transform/Transform.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <cmath>

namespace bittrue {
namespace {

using llvm::StringRef;
namespace json = llvm::json;

/// Version 2 has "calls". A file without them is written as version 1.
constexpr int newestVersion = 2;
constexpr llvm::StringLiteral callsOpening = "{\"calls\": [";
constexpr llvm::StringLiteral marker = "// bittrue reproducer";

/// The comment lines that follow the marker's line, if there is one.
std::optional<StringRef> findRecord(StringRef text) {
  const char *start = nullptr;
  for (StringRef line : llvm::split(text, '\n')) {
    if (start && !line.ltrim().starts_with("//"))
      return StringRef(start, line.begin() - start);
    if (!start && line.trim() == marker)
      start = line.end();
  }
  return start ? std::optional(StringRef(start, text.end() - start))
               : std::nullopt;
}

/// The record alone, as JSON in which every byte has its line and column.
std::string uncommented(StringRef text, StringRef record) {
  std::string plain(text.take_front(record.begin() - text.begin()).count('\n'),
                    '\n');
  for (StringRef line : llvm::split(record, '\n')) {
    auto [indent, rest] = line.split("//");
    plain.append(line.size() - rest.size(), ' ').append(rest) += '\n';
  }
  return plain;
}

/// Whether the pipeline may name a pass that starts a program or opens a file.
bool reachesOutside(StringRef pipeline) {
  // Splitting takes away the quotes of flags, which could hide a name. A
  // pipeline that cannot be split is refused when it is to run.
  std::vector<PipelineStep> steps =
      llvm::expectedToOptional(splitPipeline(pipeline))
          .value_or(std::vector<PipelineStep>());
  for (const PipelineStep &step : steps)
    for (StringRef word :
         {"gpu", "xevm", "sparsifier", "snapshot", "transform-"})
      if (StringRef(step.pipeline).contains(word))
        return true;
  return false;
}

bool isTolerance(double part) { return std::isfinite(part) && part >= 0; }

/// Reads the options of a record into a task.
class RecordReader {
public:
  RecordReader(const JsonFile &file, CheckTask &task)
      : file(file), task(task), request(task.request), options(request.options),
        isTransformed(!options.transformations.empty()) {}

  llvm::Error read() {
    std::vector<JsonFile::Member> members = file.members(file.root());
    auto version = llvm::find_if(
        members, [](const auto &member) { return member.key == "version"; });
    if (version == members.end())
      return refuse(file.locate(file.root()),
                    "the reproducer has no \"version\"");
    if (int number = 0; version->value.getAsInteger(10, number) || number < 1 ||
                        number > newestVersion)
      return refuse(file.locate(version->value),
                    llvm::formatv("the reproducer is of version {0}, and this "
                                  "bittrue reads versions up to {1}",
                                  version->value, newestVersion));
    for (const auto &[key, text] : members) {
      if (key == "version" || key == "inputs" || key == "expected" ||
          key == "calls")
        continue;
      auto value = llvm::expectedToOptional(json::parse(text));
      if (!value || !readOption(key, *value))
        return refuse(file.locate(text),
                      "a reproducer cannot have this as \"" + key + "\"");
      if (key == "pipeline" && !isTransformed &&
          reachesOutside(options.transformations.back().text))
        return refuse(file.locate(text),
                      "these passes may open files or start programs, so a "
                      "reproducer cannot ask for them; give them with "
                      "--pipeline if you trust them");
    }
    return llvm::Error::success();
  }

private:
  template <class T>
  static bool get(const json::Value &value, T &into) {
    json::Path::Root root;
    return json::fromJSON(value, into, root);
  }

  static bool getLines(const json::Value &value, std::string &text) {
    std::vector<std::string> lines;
    bool isRead = get(value, lines);
    text = llvm::join(lines, "\n");
    return isRead && !text.empty();
  }

  bool readEngines(const json::Value &value) {
    std::vector<std::string> names;
    std::vector<EngineKind> engines;
    if (!get(value, names))
      return false;
    for (EngineKind kind : allEngines())
      if (llvm::is_contained(names, toString(kind)))
        engines.push_back(kind);
    if (!request.choseEngines)
      options.engines = engines;
    return engines.size() == names.size();
  }

  /// What the user has chosen stays.
  bool readOption(StringRef key, const json::Value &value) {
    std::string text;
    uint64_t number = 0;
    if (key == "engines")
      return readEngines(value);
    if (std::optional<EngineKind> kind = findEngine(key))
      return kind != EngineKind::Interp &&
             getLines(value, task.versions[*kind]);
    if (key == "needs")
      return get(value, task.needs);
    if (key == "top" && get(value, text)) {
      if (request.kernel.top.empty())
        request.kernel.top = text;
    } else if (key == "opt" && get(value, number) && number <= 3) {
      if (!request.choseOpt)
        options.engineOptions.jit.optLevel = number;
    } else if (key == "max-steps" && get(value, number) && number > 0) {
      options.maxSteps = options.maxSteps.value_or(number);
    } else if (key == "pipeline" ? get(value, text)
                                 : key == "against" && getLines(value, text)) {
      if (!isTransformed)
        options.transformations.push_back({key == "pipeline"
                                               ? Transformation::Kind::Pipeline
                                               : Transformation::Kind::Text,
                                           text});
    } else if (std::vector<double> parts;
               key == "tolerance" && get(value, parts) && parts.size() == 2 &&
               llvm::all_of(parts, isTolerance)) {
      options.tolerance =
          options.tolerance.value_or(Tolerance{parts[0], parts[1]});
    } else {
      return false;
    }
    return true;
  }

  const JsonFile &file;
  CheckTask &task;
  CheckRequest &request;
  CheckOptions &options;
  bool isTransformed;
};

std::string asLines(StringRef text) {
  std::string list;
  for (StringRef line : llvm::split(text.rtrim('\n'), '\n'))
    list += (list.empty() ? "[\n   " : ",\n   ") + formatJson(line);
  return list + "]";
}

std::string commented(StringRef text) {
  std::string lines;
  // MLIR ends a comment at a carriage return too.
  for (StringRef line : llvm::split(text.rtrim('\n'), '\n'))
    for (StringRef part : llvm::split(line.rtrim('\r'), '\r'))
      lines += (part.empty() ? "//" : "// ") + part.str() + "\n";
  return lines;
}

} // namespace

llvm::Expected<CheckTask> loadTask(CheckRequest request) {
  llvm::Expected<std::optional<Kernel>> cpp = settleSides(request);
  if (!cpp)
    return cpp.takeError();
  if (*cpp)
    return CheckTask{std::move(**cpp), std::move(request)};
  llvm::Expected<std::shared_ptr<const Module>> module =
      std::exchange(request.kernel.module, nullptr);
  if (module && !*module)
    module = Module::load(request.kernel.path);
  if (!module)
    return module.takeError();
  CheckTask task{{}, std::move(request)};
  if (std::optional<StringRef> record = findRecord((*module)->source())) {
    std::string data = uncommented((*module)->source(), *record);
    llvm::Expected<JsonFile> file = JsonFile::parse({data, (*module)->name()});
    if (!file)
      return file.takeError();
    if (llvm::Error error = RecordReader(*file, task).read())
      return error;
    if (task.request.inputs.empty())
      task.request.data = std::move(data);
  }
  if (llvm::Error error =
          findKernel(*module, task.request.kernel.top).moveInto(task.kernel))
    return error;
  if (llvm::Error error =
          withRounding(task.kernel, task.request.kernel.rounding)
              .moveInto(task.kernel))
    return error;
  return task;
}

std::string writeReproducer(const CheckTask &task, StringRef remarks) {
  const CheckOptions &options = task.request.options;
  std::string record =
      "{\"version\": " +
      std::to_string(task.request.data.starts_with(callsOpening) ? 2 : 1);
  auto add = [&](StringRef key, const std::string &value) {
    record += (",\n \"" + key + "\": " + value).str();
  };
  add("top", formatJson(task.kernel.top));
  json::Array engines;
  for (EngineKind kind : allEngines())
    if (kind == EngineKind::Interp || llvm::is_contained(options.engines, kind))
      engines.push_back(toString(kind));
  add("engines", formatJson(std::move(engines)));
  if (llvm::is_contained(options.engines, EngineKind::Jit))
    add("opt", std::to_string(options.engineOptions.jit.optLevel));
  if (options.maxSteps)
    add("max-steps", std::to_string(*options.maxSteps));
  if (const std::optional<Tolerance> &tolerance = options.tolerance)
    add("tolerance",
        formatJson(json::Array{tolerance->absolute, tolerance->relative}));
  if (!task.needs.empty())
    add("needs", formatJson(task.needs));
  record +=
      ",\n " + StringRef(task.request.data).drop_front().drop_back().str();
  for (const auto &[kind, text, section] : options.transformations)
    if (kind == Transformation::Kind::Pipeline)
      add("pipeline", formatJson(text));
    else
      add("against", asLines(text));
  for (const auto &[kind, text] : task.versions)
    add(toString(kind), asLines(text));

  // The IR comes first, so that its lines keep their numbers.
  return (task.kernel.module->source().rtrim() + "\n\n" +
          (remarks.empty() ? "" : commented(remarks) + "\n") + marker + "\n" +
          commented(record + "}"))
      .str();
}

std::string fileOfCalls(llvm::ArrayRef<std::string> calls) {
  if (calls.size() == 1)
    return calls.front();
  return (callsOpening + "\n  " + llvm::join(calls, ",\n  ") + "]}").str();
}

std::string inputFileOf(const Example &example) {
  std::vector<std::string> calls;
  auto add = [&](llvm::ArrayRef<NamedValue> inputs) {
    json::Array values(
        llvm::map_range(inputs, std::mem_fn(&NamedValue::value)));
    calls.push_back("{\"inputs\": " + formatJson(std::move(values)) + "}");
  };
  llvm::for_each(example.earlier, add);
  add(example.inputs);
  return fileOfCalls(calls);
}

llvm::Expected<std::vector<Trial>> callsOf(const Example &example,
                                           const Signature &signature) {
  std::string text = inputFileOf(example);
  std::vector<Note> ignored;
  return readCalls({.json = {text, "<example>"}}, signature, ignored);
}

bool isReproducer(StringRef text) { return findRecord(text).has_value(); }

std::string withoutRecord(StringRef text) {
  std::optional<StringRef> record = findRecord(text);
  if (!record)
    return text.str();
  StringRef before = text.take_front(record->begin() - text.begin());
  return (before.rtrim().drop_back(marker.size()) +
          text.drop_front(record->end() - text.begin()))
      .str();
}

} // namespace bittrue
