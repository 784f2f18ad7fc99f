#include "sim/data/Inputs.h"

#include "sim/data/Convert.h"
#include "sim/data/JsonFile.h"
#include "sim/data/Npy.h"
#include "sim/data/PortFlag.h"
#include "sim/data/Table.h"

#include "llvm/Support/FileSystem.h"

namespace bittrue {
namespace {

llvm::Expected<SharedCells> readPortFile(llvm::StringRef path, const Port &port,
                                         std::vector<Note> &warnings) {
  bool isHex = path.consume_front("hex:") ||
               path.ends_with_insensitive(".hex") ||
               path.ends_with_insensitive(".mem");
  llvm::Expected<std::string> bytes = readFile(path);
  if (!bytes)
    return bytes.takeError();
  if (isNpy(*bytes))
    return readNpy(std::move(*bytes), path, port);
  if (!path.ends_with_insensitive(".json"))
    return readTable({*bytes, path}, port, isHex, warnings);
  llvm::Expected<JsonFile> json = JsonFile::parse({*bytes, path});
  if (!json)
    return json.takeError();
  return json->cells(json->root(), port);
}

/// Collects the data that flags and files give for each of some ports.
class Gatherer {
public:
  static Gatherer forInputs(const Signature &signature) {
    return {"--input", "inputs", "[[1, 2], 3]", signature.arguments};
  }
  static Gatherer forAnswers(const Signature &signature) {
    return {"--expect", "expected", "{\"ret0\": [1, 2]}", signature.outputs()};
  }

  /// A port's own file takes the place of its entry in the JSON file.
  llvm::Error addFlags(llvm::ArrayRef<std::string> values,
                       std::vector<Note> &warnings) {
    std::optional<llvm::StringRef> jsonPath;
    for (llvm::StringRef value : values) {
      if (!namesJsonFile(value)) {
        if (llvm::Error error = addPortFile(value, warnings))
          return error;
      } else if (std::exchange(jsonPath, value)) {
        return refuse({}, flag + " takes only one JSON file for all ports");
      }
    }
    if (!jsonPath)
      return llvm::Error::success();
    auto bytes = readFile(*jsonPath);
    return bytes ? addJson({*bytes, *jsonPath}) : bytes.takeError();
  }

  llvm::Error addJson(llvm::MemoryBufferRef bytes) {
    llvm::Expected<JsonFile> json = JsonFile::parse(bytes);
    if (!json)
      return json.takeError();
    llvm::Expected<llvm::StringRef> section = findSection(*json);
    if (!section)
      return section.takeError();
    where = json->locate(*section);
    std::vector<JsonFile::Member> members = json->members(*section);
    bool byPosition = section->starts_with("[");
    if (byPosition && members.size() > ports.size())
      return refuse(
          where, "\"" + key + "\" lists " + counted(members.size(), "value") +
                     ", but the kernel has " + counted(ports.size(), "port") +
                     " for them; each is one number or one list");
    std::vector<bool> seen(ports.size());
    for (auto [position, member] : llvm::enumerate(members)) {
      size_t index = position;
      if (!byPosition)
        if (llvm::Error error = findPort(member.key, ports, "\"" + key + "\"",
                                         json->locate(member.value))
                                    .moveInto(index))
          return error;
      if (seen[index])
        return givenTwice(index, json->locate(member.value));
      seen[index] = true;
      if (cells[index] || member.value == "null")
        continue;
      if (llvm::Error error =
              json->cells(member.value, ports[index]).moveInto(cells[index]))
        return error;
    }
    return llvm::Error::success();
  }

  llvm::Expected<Trial> trial(std::vector<Note> &warnings) const {
    Trial trial;
    for (auto [port, data] : llvm::zip(ports, cells)) {
      if (!data)
        return refuse(
            where, llvm::formatv("no input for {0}, which needs {1} of {2}; "
                                 "give it with --input {3}=FILE, or list "
                                 "every argument in a JSON file's \"inputs\"",
                                 portName(port), describeShape(port.shape),
                                 toString(port.type), port.name));
      if (llvm::Error error =
              toArgument(*data, port, warnings).moveInto(trial.emplace_back()))
        return error;
    }
    return trial;
  }

  llvm::Expected<std::vector<Answers>> answers() const {
    std::vector<Answers> answers;
    for (auto [index, port, data] : llvm::enumerate(ports, cells)) {
      if (!data)
        continue;
      if (llvm::Error error = checkAnswers(*data, port))
        return error;
      answers.emplace_back(index, port, data);
    }
    auto hasAny = [](const Answers &each) {
      size_t cell = 0;
      while (cell < each.size() && !each.at(cell))
        ++cell;
      return cell < each.size() || each.size() == 0;
    };
    if (llvm::none_of(answers, hasAny) &&
        (!answers.empty() || !where.file.empty()))
      return refuse(where, "\"expected\" has no answer for any output");
    return answers;
  }

private:
  Gatherer(llvm::StringRef flag, llvm::StringRef key, llvm::StringRef sample,
           std::vector<Port> ports)
      : flag(flag), key(key), sample(sample), ports(std::move(ports)),
        cells(this->ports.size()) {}

  /// Any file without a port is JSON, unless its extension says otherwise.
  static bool namesJsonFile(llvm::StringRef value) {
    llvm::StringRef name = value.split('=').first;
    if (value.contains('=') && !name.contains('/') &&
        !llvm::sys::fs::exists(value))
      return false;
    return llvm::none_of(
        std::array{".npy", ".csv", ".tsv", ".dat", ".txt", ".hex", ".mem",
                   ".npz", ".bin", ".raw", ".h", ".xlsx"},
        [&](const char *end) { return value.ends_with_insensitive(end); });
  }

  llvm::Error givenTwice(size_t index, Location at) const {
    return refuse(std::move(at),
                  flag + " gives " + portName(ports[index]) + " twice");
  }

  llvm::Error addPortFile(llvm::StringRef value, std::vector<Note> &warnings) {
    llvm::Expected<PortFlag> parsed = parsePortFlag(flag, value, ports);
    if (!parsed)
      return parsed.takeError();
    if (cells[parsed->port])
      return givenTwice(parsed->port, {});
    return readPortFile(parsed->value, ports[parsed->port], warnings)
        .moveInto(cells[parsed->port]);
  }

  llvm::Expected<llvm::StringRef> findSection(const JsonFile &json) const {
    std::optional<llvm::StringRef> section;
    for (const JsonFile::Member &member : json.members(json.root()))
      if (member.key == key && std::exchange(section, member.value))
        return refuse(json.locate(member.value),
                      "the file has \"" + key + "\" twice");
    if (section && (*section == "null" || section->starts_with("[") ||
                    section->starts_with("{")))
      return *section;
    return refuse(
        json.locate(section.value_or(json.root())),
        llvm::formatv("{0} needs a file like {{\"{1}\": {2}}; for the "
                      "data of one port, write {0} PORT=FILE",
                      flag, key, sample));
  }

  llvm::StringRef flag, key, sample;
  std::vector<Port> ports;
  /// Per port; null where nothing was given.
  std::vector<SharedCells> cells;
  /// Of the section in the JSON file, if there is one.
  Location where;
};

} // namespace

llvm::Expected<Trial> readInputs(llvm::ArrayRef<std::string> flagValues,
                                 const Signature &signature,
                                 std::vector<Note> &warnings) {
  Gatherer gatherer = Gatherer::forInputs(signature);
  if (llvm::Error error = gatherer.addFlags(flagValues, warnings))
    return error;
  return gatherer.trial(warnings);
}

llvm::Expected<Trial> parseInputs(llvm::MemoryBufferRef json,
                                  const Signature &signature,
                                  std::vector<Note> &warnings) {
  Gatherer gatherer = Gatherer::forInputs(signature);
  if (llvm::Error error = gatherer.addJson(json))
    return error;
  return gatherer.trial(warnings);
}

llvm::Expected<std::vector<Answers>>
readExpected(llvm::ArrayRef<std::string> flagValues, const Signature &signature,
             std::vector<Note> *warnings) {
  Gatherer gatherer = Gatherer::forAnswers(signature);
  std::vector<Note> unwanted;
  if (llvm::Error error =
          gatherer.addFlags(flagValues, warnings ? *warnings : unwanted))
    return error;
  return gatherer.answers();
}

llvm::Expected<std::vector<Answers>> parseExpected(llvm::MemoryBufferRef json,
                                                   const Signature &signature) {
  Gatherer gatherer = Gatherer::forAnswers(signature);
  if (llvm::Error error = gatherer.addJson(json))
    return error;
  return gatherer.answers();
}

Answers::Answers(size_t output, Port port, std::shared_ptr<const Cells> cells)
    : outputIndex(output), outputPort(std::move(port)),
      cells(std::move(cells)) {
  outputPort.shape = this->cells->shape;
}

size_t Answers::size() const { return cells->size(); }

bool Answers::fits(const Tensor &tensor) const {
  return tensor.shape() == cells->shape;
}

std::optional<Number> Answers::at(size_t cell) const {
  Cell answer = cells->at(cell);
  if (answer.form == Cell::Form::Missing)
    return std::nullopt;
  return meaning(answer, outputPort.type);
}

bool Answers::matches(size_t cell, const Tensor &tensor) const {
  std::optional<Number> answer = at(cell);
  return !answer ||
         (tensor.isWritten(cell) && *answer == Number::of(tensor, cell));
}

Location Answers::location(size_t cell) const { return cells->location(cell); }

} // namespace bittrue
