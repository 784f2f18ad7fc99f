#include "data/Inputs.h"

#include "data/Convert.h"
#include "data/JsonFile.h"
#include "data/MemoryImage.h"
#include "data/Npy.h"
#include "data/PortFlag.h"
#include "data/Signless.h"
#include "data/Table.h"

#include "llvm/Support/FileSystem.h"

namespace bittrue {
namespace {

/// Takes `hex:`, `bin:` or `dec:` off the front of a file's name.
std::optional<Notation> consumeRadix(llvm::StringRef &path) {
  return path.consume_front("hex:")   ? Notation::Hex
         : path.consume_front("bin:") ? Notation::Binary
         : path.consume_front("dec:") ? Notation::Decimal
                                      : std::optional<Notation>();
}

llvm::Expected<SharedCells> readPortFile(llvm::StringRef path,
                                         const Port &port) {
  std::optional<Notation> asked = consumeRadix(path);
  llvm::Expected<std::string> bytes = readFile(path);
  if (!bytes)
    return bytes.takeError();
  bool isJson = path.ends_with_insensitive(".json");
  if (asked && (isJson || isNpy(*bytes)))
    return refuse({path.str()}, "hex:, bin: and dec: are for plain text, not "
                                "for JSON or .npy");
  if (isNpy(*bytes))
    return readNpy(std::move(*bytes), path, port);
  if (isJson) {
    llvm::Expected<JsonFile> json = JsonFile::parse({*bytes, path});
    return json ? json->cells(json->root(), port) : json.takeError();
  }
  auto text = std::make_shared<Text>(llvm::MemoryBufferRef(*bytes, path));
  if (text->content().contains('\0'))
    return refuse(text->whole(), "this is neither text nor a .npy file; save "
                                 "the data as .npy, JSON or CSV");
  if (path.ends_with_insensitive(".coe") || isCoe(*text))
    return readCoe(text, port, asked);
  if (isMif(*text))
    return readMif(text, port, asked);
  if (!asked)
    asked =
        path.ends_with_insensitive(".hex") ? Notation::Hex : statedRadix(*text);
  return readTable(text, port, asked, path.ends_with_insensitive(".mem"));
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
  llvm::Error addFlags(llvm::ArrayRef<std::string> values) {
    std::optional<llvm::StringRef> jsonPath;
    for (llvm::StringRef value : values) {
      if (!namesJsonFile(value)) {
        if (llvm::Error error = addPortFile(value))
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
    return addJson(jsonFile.emplace(std::move(*json)));
  }

  llvm::Error addJson(const JsonFile &json) {
    llvm::Expected<llvm::StringRef> section = findSection(json);
    if (!section)
      return section.takeError();
    where = json.locate(*section);
    std::vector<JsonFile::Member> members = json.members(*section);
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
                                         json.locate(member.value))
                                    .moveInto(index))
          return error;
      if (seen[index])
        return givenTwice(index, json.locate(member.value));
      seen[index] = true;
      if (cells[index] && member.value != "null")
        replaced = index;
      if (cells[index] || member.value == "null")
        continue;
      if (llvm::Error error =
              json.cells(member.value, ports[index]).moveInto(cells[index]))
        return error;
    }
    return llvm::Error::success();
  }

  /// The answers in the JSON file that the inputs came from, if it has any, and
  /// those of `--expect PORT=FILE` in the place of that port's.
  llvm::Expected<std::vector<Answers>>
  answersBeside(llvm::ArrayRef<std::string> flagValues, const Kernel &kernel,
                std::vector<Note> &warnings) const {
    Gatherer gatherer = forAnswers(kernel.declared);
    if (llvm::Error error = gatherer.addFlags(flagValues))
      return error;
    if (jsonFile && !gatherer.jsonFile)
      if (llvm::Error error = passAnswersTo(gatherer, warnings))
        return error;
    return gatherer.answers(signlessPorts(kernel));
  }

  llvm::Error passAnswersTo(Gatherer &gatherer,
                            std::vector<Note> &warnings) const {
    std::optional<JsonFile::Member> key;
    for (const JsonFile::Member &member : jsonFile->members(jsonFile->root()))
      if (member.key == "expected" ||
          (!key &&
           llvm::StringRef(member.key).starts_with_insensitive("expect")))
        key = member;
    if (!key || key->value == "null")
      return llvm::Error::success();
    if (key->key != "expected")
      return refuse(jsonFile->locate(key->value),
                    "answers go under the key \"expected\", not " +
                        quote(key->key));
    if (replaced) {
      warnings.push_back({"the file's \"expected\" is for another " +
                              portName(ports[*replaced]) +
                              " than --input gives, and is left out",
                          where});
      return llvm::Error::success();
    }
    return gatherer.addJson(*jsonFile);
  }

  /// What `convert` makes of each port's cells. None may be missing.
  template <class T>
  llvm::Expected<std::vector<T>> arguments(auto convert) const {
    std::vector<T> all;
    for (auto [port, data] : llvm::zip(ports, cells)) {
      if (!data)
        return refuse(
            where, llvm::formatv("no input for {0}, which needs {1} of {2}; "
                                 "give it with --input {3}=FILE, or list "
                                 "every argument in a JSON file's \"inputs\"",
                                 portName(port), describeShape(port.shape),
                                 toString(port.type), port.name));
      if (llvm::Error error = convert(*data, port).moveInto(all.emplace_back()))
        return error;
    }
    return all;
  }

  llvm::Expected<Trial> trial(std::vector<Note> &warnings) const {
    return arguments<Tensor>([&](const Cells &data, const Port &port) {
      return toArgument(data, port, warnings);
    });
  }

  llvm::Expected<std::vector<Answers>>
  answers(const llvm::StringSet<> &signless) const {
    std::vector<Answers> answers;
    for (auto [index, port, data] : llvm::enumerate(ports, cells)) {
      if (!data)
        continue;
      if (llvm::Error error = checkAnswers(*data, port))
        return error;
      answers.emplace_back(index, port, data, !signless.contains(port.name));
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
    return !consumeRadix(value) &&
           llvm::none_of(std::array{".npy", ".csv", ".tsv", ".dat", ".txt",
                                    ".hex", ".mem", ".coe", ".mif", ".npz",
                                    ".bin", ".raw", ".h", ".hpp", ".c", ".inc",
                                    ".xlsx"},
                         [&](const char *end) {
                           return value.ends_with_insensitive(end);
                         });
  }

  llvm::Error givenTwice(size_t index, Location at) const {
    return refuse(std::move(at),
                  flag + " gives " + portName(ports[index]) + " twice");
  }

  llvm::Error addPortFile(llvm::StringRef value) {
    llvm::Expected<PortFlag> parsed = parsePortFlag(flag, value, ports);
    if (!parsed)
      return parsed.takeError();
    if (cells[parsed->port])
      return givenTwice(parsed->port, {});
    return readPortFile(parsed->value, ports[parsed->port])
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
  std::optional<JsonFile> jsonFile;
  /// A port whose own file has taken the place of its entry there.
  std::optional<size_t> replaced;
};

} // namespace

llvm::Expected<Trial> readInputs(llvm::ArrayRef<std::string> flagValues,
                                 const Signature &signature,
                                 std::vector<Note> &warnings) {
  Gatherer gatherer = Gatherer::forInputs(signature);
  if (llvm::Error error = gatherer.addFlags(flagValues))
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

llvm::Expected<std::vector<FittedInput>>
fitInputs(llvm::ArrayRef<std::string> flagValues, const Kernel &kernel) {
  Gatherer gatherer = Gatherer::forInputs(kernel.declared);
  if (llvm::Error error = gatherer.addFlags(flagValues))
    return error;
  llvm::StringSet<> signless = signlessPorts(kernel);
  return gatherer.arguments<FittedInput>(
      [&](const Cells &data, const Port &port) {
        return toFitted(data, port, !signless.contains(port.name));
      });
}

llvm::Expected<std::vector<Answers>>
readExpected(llvm::ArrayRef<std::string> flagValues, const Signature &signature,
             const llvm::StringSet<> &signless) {
  Gatherer gatherer = Gatherer::forAnswers(signature);
  if (llvm::Error error = gatherer.addFlags(flagValues))
    return error;
  return gatherer.answers(signless);
}

llvm::Expected<GivenCase> readCase(llvm::ArrayRef<std::string> flagValues,
                                   llvm::MemoryBufferRef json,
                                   const Kernel &kernel,
                                   llvm::ArrayRef<std::string> expected,
                                   std::vector<Note> &warnings) {
  Gatherer gatherer = Gatherer::forInputs(kernel.declared);
  GivenCase given;
  if (llvm::Error error = json.getBufferSize() ? gatherer.addJson(json)
                                               : gatherer.addFlags(flagValues))
    return error;
  if (llvm::Error error = gatherer.trial(warnings).moveInto(given.trial))
    return error;
  if (llvm::Error error = gatherer.answersBeside(expected, kernel, warnings)
                              .moveInto(given.answers))
    return error;
  return given;
}

llvm::Expected<std::vector<Answers>>
parseExpected(llvm::MemoryBufferRef json, const Signature &signature,
              const llvm::StringSet<> &signless) {
  Gatherer gatherer = Gatherer::forAnswers(signature);
  if (llvm::Error error = gatherer.addJson(json))
    return error;
  return gatherer.answers(signless);
}

Answers::Answers(size_t output, Port port, std::shared_ptr<const Cells> cells,
                 bool hasSign)
    : outputIndex(output), outputPort(std::move(port)),
      cells(std::move(cells)) {
  outputPort.shape = this->cells->shape;
  makesUnsigned =
      !hasSign && isUnsignedData(*this->cells, outputPort.type.width);
}

size_t Answers::size() const { return cells->size(); }

bool Answers::fits(const Tensor &tensor) const {
  return tensor.shape() == cells->shape;
}

std::optional<Number> Answers::at(size_t cell) const {
  Cell answer = cells->at(cell);
  if (answer.form == Cell::Form::Missing)
    return std::nullopt;
  Number number = meaning(answer, outputPort.type);
  unsigned width = outputPort.type.width;
  if (makesUnsigned && number.isInteger() && number.floor() >> (width - 1) == 1)
    return Number(number.floor() - (BigInt(1) << width));
  return number;
}

Number Answers::asWritten(const Number &number) const {
  return makesUnsigned && number.isInteger() && number.floor() < 0
             ? Number(number.floor() + (BigInt(1) << outputPort.type.width))
             : number;
}

bool Answers::matches(size_t cell, const Tensor &tensor) const {
  std::optional<Number> answer = at(cell);
  return !answer ||
         (tensor.isWritten(cell) && *answer == Number::of(tensor, cell));
}

Location Answers::location(size_t cell) const { return cells->location(cell); }

} // namespace bittrue
