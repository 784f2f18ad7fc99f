#include "data/PortFile.h"

#include "data/JsonFile.h"
#include "data/MemoryImage.h"
#include "data/Npy.h"
#include "data/Npz.h"
#include "data/PortFlag.h"
#include "data/Table.h"

namespace bittrue {

std::optional<Notation> consumeRadix(llvm::StringRef &path) {
  return path.consume_front("hex:")   ? Notation::Hex
         : path.consume_front("bin:") ? Notation::Binary
         : path.consume_front("dec:") ? Notation::Decimal
                                      : std::optional<Notation>();
}

/// The array with the port's name, or the only one.
static llvm::Expected<Samples> readFromNpz(const Npz &npz, const Port &port) {
  for (llvm::StringRef wanted : {port.name, port.label})
    if (auto found = llvm::find(npz.names, wanted); found != npz.names.end())
      return npz.read(found - npz.names.begin(), port);
  if (npz.names.size() == 1)
    return npz.read(0, port);
  return refuse({npz.path}, "no array is named for " + portName(port) +
                                "; the file has " +
                                quote(llvm::join(npz.names, ", ")));
}

static llvm::Expected<Samples> readText(std::shared_ptr<Text> text,
                                        llvm::StringRef path, const Port &port,
                                        std::optional<Notation> asked) {
  if (text->content().contains('\0'))
    return refuse(text->whole(), "this is neither text nor a .npy file; save "
                                 "the data as .npy, JSON or CSV");
  bool isXilinx = path.ends_with_insensitive(".coe") || isCoe(*text);
  if (isXilinx || isMif(*text)) {
    auto cells = (isXilinx ? readCoe : readMif)(text, port, asked);
    if (!cells)
      return cells.takeError();
    return cutIntoSamples(*cells);
  }
  if (!asked)
    asked =
        path.ends_with_insensitive(".hex") ? Notation::Hex : statedRadix(*text);
  return readTable(text, port, asked, path.ends_with_insensitive(".mem"));
}

llvm::Expected<Samples> readPortFile(llvm::StringRef path, const Port &port) {
  std::optional<Notation> asked = consumeRadix(path);
  auto file = Bytes::open(path);
  auto head = file ? (*file)->read(0, 8) : file.takeError();
  if (!head)
    return head.takeError();
  bool isJson = path.ends_with_insensitive(".json");
  bool isNpz = path.ends_with_insensitive(".npz");
  if (asked && (isJson || isNpz || isNpy(head->bytes)))
    return refuse({path.str()}, "hex:, bin: and dec: are for plain text, not "
                                "for JSON or .npy");
  if (isNpy(head->bytes))
    return readNpy(*file, port);
  llvm::Expected<std::string> bytes = (*file)->readAll();
  if (!bytes)
    return bytes.takeError();
  if (isNpz) {
    llvm::Expected<Npz> npz = Npz::open(path, std::move(*bytes));
    return npz ? readFromNpz(*npz, port) : npz.takeError();
  }
  if (isJson) {
    llvm::Expected<JsonFile> json = JsonFile::parse({*bytes, path});
    return json ? json->samples(json->root(), port) : json.takeError();
  }
  return readText(std::make_shared<Text>(llvm::MemoryBufferRef(*bytes, path)),
                  path, port, asked);
}

} // namespace bittrue
