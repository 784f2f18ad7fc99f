#include "data/Bundle.h"

#include "data/PortFile.h"
#include "data/PortFlag.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

namespace bittrue {

using llvm::StringRef;

DataRole DataRole::ofInputs(const Signature &signature) {
  return {"--input", "inputs", "[[1, 2], 3]", signature.arguments,
          signature.outputs()};
}

DataRole DataRole::ofAnswers(const Signature &signature) {
  return {"--expect", "expected", "{\"ret0\": [1, 2]}", signature.outputs(),
          signature.arguments};
}

/// Any file without a port is JSON, unless its extension says otherwise.
bool Bundle::isNamedBy(StringRef value) {
  StringRef name = value.split('=').first;
  if (value.contains('=') && !name.contains('/') &&
      !llvm::sys::fs::exists(value))
    return false;
  return !consumeRadix(value) &&
         llvm::none_of(
             std::array{".npy", ".csv", ".tsv", ".dat", ".txt", ".hex", ".mem",
                        ".coe", ".mif", ".bin", ".raw", ".h", ".hpp", ".c",
                        ".inc", ".xlsx"},
             [&](const char *end) { return value.ends_with_insensitive(end); });
}

llvm::Expected<std::vector<Bundle>> Bundle::open(StringRef path) {
  llvm::Expected<std::string> bytes = readFile(path);
  if (!bytes)
    return bytes.takeError();
  if (!path.ends_with_insensitive(".npz"))
    return parse({*bytes, path});
  std::vector<Bundle> all(1);
  if (llvm::Error error =
          Npz::open(path, std::move(*bytes)).moveInto(all.front().npz))
    return error;
  return all;
}

llvm::Expected<std::vector<Bundle>> Bundle::parse(llvm::MemoryBufferRef bytes) {
  Bundle whole;
  if (llvm::Error error = JsonFile::parse(bytes).moveInto(whole.json))
    return error;
  whole.record = whole.json.root();
  std::vector<Bundle> calls;
  for (const auto &[key, list] : whole.json.members(whole.record))
    if (key == "calls" && list.starts_with("["))
      for (const JsonFile::Member &call : whole.json.members(list))
        calls.emplace_back(whole).record = call.value;
  if (calls.empty() || !calls.front().record.starts_with("{"))
    return std::vector{whole};
  return calls;
}

llvm::Expected<StringRef> Bundle::findSection(const DataRole &role) const {
  std::optional<StringRef> section;
  for (const JsonFile::Member &member : json.members(record))
    if (member.key == role.key && std::exchange(section, member.value))
      return refuse(json.locate(member.value),
                    "the file has \"" + role.key + "\" twice");
  if (section && (*section == "null" || section->starts_with("[") ||
                  section->starts_with("{")))
    return *section;
  return refuse(json.locate(section.value_or(record)),
                llvm::formatv("{0} needs a file like {{\"{1}\": {2}}; for the "
                              "data of one port, write {0} PORT=FILE",
                              role.flag, role.key, role.form));
}

Location Bundle::locate(const DataRole &role) const {
  if (npz)
    return {npz->path};
  return json.locate(
      llvm::expectedToOptional(findSection(role)).value_or(record));
}

llvm::Expected<bool> Bundle::hasAnswers() const {
  if (npz)
    return true;
  std::optional<JsonFile::Member> key;
  for (const JsonFile::Member &member : json.members(record))
    if (member.key == "expected" ||
        (!key && StringRef(member.key).starts_with_insensitive("expect")))
      key = member;
  if (!key || key->value == "null")
    return false;
  if (key->key != "expected")
    return refuse(json.locate(key->value),
                  "answers go under the key \"expected\", not " +
                      quote(key->key));
  return true;
}

llvm::Expected<std::vector<Samples>>
Bundle::read(const DataRole &role,
             llvm::function_ref<bool(size_t)> takes) const {
  llvm::ArrayRef<Port> ports = role.ports;
  std::string section = npz ? role.flag.str() : "\"" + role.key.str() + "\"";
  std::vector<JsonFile::Member> members;
  bool byPosition = false;
  if (npz) {
    for (const std::string &name : npz->names)
      members.push_back({name, {}});
  } else if (llvm::Expected<StringRef> text = findSection(role)) {
    members = json.members(*text);
    byPosition = text->starts_with("[");
  } else {
    return text.takeError();
  }
  if (byPosition && members.size() > ports.size())
    return refuse(locate(role),
                  section + " lists " + counted(members.size(), "value") +
                      ", but the kernel has " + counted(ports.size(), "port") +
                      " for them; each is one number or one list");

  std::vector<Samples> all(ports.size());
  std::vector<bool> seen(ports.size());
  for (auto [position, member] : llvm::enumerate(members)) {
    auto place = [&] { return npz ? locate(role) : json.locate(member.value); };
    auto indexIn = [&](llvm::ArrayRef<Port> some) {
      return llvm::expectedToOptional(findPort(member.key, some, section));
    };
    std::optional<size_t> index = byPosition ? position : indexIn(ports);
    // An archive does not keep inputs and answers apart.
    if (!index && npz && indexIn(role.otherPorts))
      continue;
    if (!index)
      return findPort(member.key, ports, section, place()).takeError();
    if (seen[*index])
      return refuse(place(),
                    role.flag + " gives " + portName(ports[*index]) + " twice");
    seen[*index] = true;
    if (member.value == "null" || !takes(*index))
      continue;
    if (llvm::Error error = (npz ? npz->read(position, ports[*index])
                                 : json.samples(member.value, ports[*index]))
                                .moveInto(all[*index]))
      return error;
  }
  return all;
}

} // namespace bittrue
