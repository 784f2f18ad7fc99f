#include "bench/timing/Run.h"

#include "bench/timing/Noise.h"
#include "data/JsonFile.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

namespace bittrue::timing {
namespace {

using llvm::StringRef;

/// An object of a JSON file. Whatever it lacks or has in another form is a
/// Refusal with the place.
class Record {
public:
  Record(const JsonFile &file, StringRef text)
      : file(file), text(text), members(file.members(text)) {}

  bool has(StringRef key) const {
    return llvm::any_of(members, [&](auto &each) { return each.key == key; });
  }

  llvm::Expected<StringRef> get(StringRef key) const {
    std::optional<StringRef> found;
    for (const JsonFile::Member &member : members)
      if (member.key == key && std::exchange(found, member.value))
        return refuse(file.locate(member.value), quote(key) + " stands twice");
    if (!found)
      return refuse(file.locate(text),
                    "an object with " + quote(key) + " is needed here");
    return *found;
  }

  llvm::Error read(StringRef key, std::string &string) const {
    llvm::Expected<StringRef> value = get(key);
    if (!value)
      return value.takeError();
    if (value->starts_with("\""))
      if (auto parsed = llvm::expectedToOptional(llvm::json::parse(*value))) {
        string = *parsed->getAsString();
        return llvm::Error::success();
      }
    return wrong(key, "a string");
  }

  llvm::Error read(StringRef key, double &number) const {
    // Far beyond any time, and far from where ratios overflow.
    constexpr double largest = 1e100;
    llvm::Expected<StringRef> value = get(key);
    if (!value)
      return value.takeError();
    if (llvm::to_float(*value, number) && number > 1 / largest &&
        number < largest)
      return llvm::Error::success();
    return wrong(key, "a positive number");
  }

  /// For a key that it has.
  llvm::Error wrong(StringRef key, StringRef wanted) const {
    StringRef value = llvm::cantFail(get(key));
    return refuse(file.locate(value), quote(key) + " must be " + wanted +
                                          ", not " +
                                          quote(value.split('\n').first));
  }

private:
  const JsonFile &file;
  StringRef text;
  std::vector<JsonFile::Member> members;
};

llvm::Error readRepetition(const Record &record, Timings &timings) {
  std::string type, name, unit;
  if (llvm::Error error = record.read("run_type", type))
    return error;
  if (type == "aggregate")
    return llvm::Error::success();
  if (type != "iteration")
    return record.wrong("run_type", "iteration or aggregate");
  if (llvm::Error error = record.read("name", name))
    return error;
  if (llvm::Error error = record.read("time_unit", unit))
    return error;
  double nanoseconds = llvm::StringSwitch<double>(unit)
                           .Case("ns", 1)
                           .Case("us", 1e3)
                           .Case("ms", 1e6)
                           .Case("s", 1e9)
                           .Default(0);
  if (nanoseconds == 0)
    return record.wrong("time_unit", "ns, us, ms or s");
  Timing &timing = timings[name];
  if (llvm::Error error = record.read("real_time", timing.total.emplace_back()))
    return error;
  timing.total.back() *= nanoseconds;
  for (StringRef stage : stageNames)
    if (record.has(stage))
      if (llvm::Error error =
              record.read(stage, timing.stages[stage].emplace_back()))
        return error;
  return llvm::Error::success();
}

llvm::Expected<Timings> readTimings(const JsonFile &file, const Record &root) {
  llvm::Expected<StringRef> list = root.get("benchmarks");
  if (!list)
    return list.takeError();
  if (!list->starts_with("["))
    return root.wrong("benchmarks", "a list");
  Timings timings;
  for (const JsonFile::Member &entry : file.members(*list))
    if (llvm::Error error = readRepetition({file, entry.value}, timings))
      return error;
  for (const auto &[name, timing] : timings)
    if (timing.total.size() < fewestRepetitions)
      return refuse(file.locate(*list),
                    quote(name) + " has " +
                        counted(timing.total.size(), "repetition") +
                        ", and it takes " + llvm::Twine(fewestRepetitions) +
                        " to tell a change from noise");
  return timings;
}

} // namespace

llvm::Expected<Timings> parseTimings(StringRef json) {
  auto file = JsonFile::parse({json, "Google Benchmark's report"});
  if (!file)
    return file.takeError();
  return readTimings(*file, {*file, file->root()});
}

llvm::Expected<Run> parseRun(StringRef json, StringRef name) {
  if (json.trim().empty())
    return refuse({name.str()}, "the file is empty; `bench --save` writes a "
                                "run to compare with");
  auto file = JsonFile::parse({json, name});
  if (!file)
    return file.takeError();
  Record root(*file, file->root());
  double version = 1;
  if (root.has("version"))
    if (llvm::Error error = root.read("version", version))
      return error;
  if (version != 1)
    return root.wrong("version", "1 for this release of bittrue");
  if (!root.has("version") || !root.has("setting"))
    return refuse({name.str()}, "this is not a run that bittrue has timed; "
                                "`bench --save` writes one");

  llvm::Expected<StringRef> text = root.get("setting");
  if (!text)
    return text.takeError();
  Run run;
  Record setting(*file, *text);
  for (auto [key, member] : settingKeys)
    if (llvm::Error error = setting.read(key, run.setting.*member))
      return error;
  if (llvm::Error error = readTimings(*file, root).moveInto(run.timings))
    return error;
  return run;
}

} // namespace bittrue::timing
