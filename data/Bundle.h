// Files that speak of several ports: JSON with `inputs` and `expected`, and
// .npz. A JSON file with `calls` is a bundle for each.
#pragma once

#include "data/JsonFile.h"
#include "data/Npz.h"

namespace bittrue {

/// The arguments, or the outputs, with the words that messages have for them.
struct DataRole {
  static DataRole ofInputs(const Signature &signature);
  static DataRole ofAnswers(const Signature &signature);

  llvm::StringRef flag, key, form;
  std::vector<Port> ports;
  /// Those of the other role.
  std::vector<Port> otherPorts;
};

class Bundle {
public:
  /// Whether a flag's value is such a file, and not one for a port.
  static bool isNamedBy(llvm::StringRef value);
  static llvm::Expected<std::vector<Bundle>> open(llvm::StringRef path);
  static llvm::Expected<std::vector<Bundle>> parse(llvm::MemoryBufferRef json);

  /// Its data for each port of the role. Where `takes` does not hold of a port
  /// that it has, that stays empty.
  llvm::Expected<std::vector<Samples>>
  read(const DataRole &role, llvm::function_ref<bool(size_t)> takes) const;

  /// Whether it may have answers. It refuses a key that is nearly theirs.
  llvm::Expected<bool> hasAnswers() const;
  bool isArchive() const { return npz.has_value(); }
  /// Of the role's section. It takes time in proportion to the file.
  Location locate(const DataRole &role) const;

private:
  llvm::Expected<llvm::StringRef> findSection(const DataRole &role) const;

  std::optional<Npz> npz;
  JsonFile json;
  /// The object with the sections.
  llvm::StringRef record;
};

} // namespace bittrue
