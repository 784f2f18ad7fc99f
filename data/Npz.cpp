#include "data/Npz.h"

#include "data/Npy.h"
#include "support/Limits.h"

#include "llvm/ADT/ScopeExit.h"

#include <zip.h>

namespace bittrue {

static llvm::Error damaged(const std::string &path, const char *cause) {
  return refuse({path}, llvm::Twine("cannot read this .npz file: ") + cause);
}

llvm::Expected<Npz> Npz::open(llvm::StringRef path, std::string bytes) {
  Npz npz;
  npz.path = path;
  npz.bytes = std::make_shared<std::string>(std::move(bytes));
  zip_error_t failure;
  zip_error_init(&failure);
  llvm::scope_exit release([&] { zip_error_fini(&failure); });
  zip_source_t *source = zip_source_buffer_create(
      npz.bytes->data(), npz.bytes->size(), 0, &failure);
  zip_t *archive = zip_open_from_source(source, ZIP_RDONLY, &failure);
  if (!archive) {
    zip_source_free(source);
    return damaged(npz.path, zip_error_strerror(&failure));
  }
  npz.archive.reset(archive, zip_discard);
  for (int64_t index = 0; index < zip_get_num_entries(archive, 0); ++index) {
    llvm::StringRef name = zip_get_name(archive, index, 0);
    if (!name.consume_back(".npy"))
      return refuse({npz.path}, "this archive is not from np.savez: it holds " +
                                    quote(name));
    npz.names.emplace_back(name);
  }
  return npz;
}

llvm::Expected<Samples> Npz::read(size_t index, const Port &port) const {
  std::string name = path + "[" + names[index] + "]";
  zip_stat_t entry;
  std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(
      zip_fopen_index(archive.get(), index, 0), zip_fclose);
  if (!file || zip_stat_index(archive.get(), index, 0, &entry) != 0)
    return damaged(name, zip_strerror(archive.get()));
  if (entry.size > limits::fileBytes)
    return refuse({name}, "the array is larger than the limit of " +
                              llvm::Twine(limits::fileBytes >> 20) +
                              " MiB; a .npy file of its own may be larger");
  std::string content(entry.size, 0);
  // The checksum is tested on reading past the end.
  char more = 0;
  if (zip_fread(file.get(), content.data(), entry.size) !=
          std::ssize(content) ||
      zip_fread(file.get(), &more, 1) != 0)
    return damaged(name, "its data is damaged");
  if (!isNpy(content))
    return damaged(name, "this is not an array");
  return readNpy(std::make_shared<Bytes>(name, std::move(content)), port);
}

} // namespace bittrue
