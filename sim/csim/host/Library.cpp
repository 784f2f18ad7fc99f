#include "sim/csim/host/Library.h"

#include "sim/csim/Protocol.h"

#include <algorithm>
#include <bit>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <link.h>
#include <span>
#include <unistd.h>

static size_t allocations = 0;

// The library's constructors come here too, which is how the host learns that
// they used the heap.
void *operator new(size_t bytes) {
  ++allocations;
  void *memory = std::malloc(bytes ? bytes : 1);
  if (!memory)
    csim::host::fail("out of memory");
  return memory;
}
void operator delete(void *memory) noexcept { std::free(memory); }

namespace csim::host {

Library::Library(std::string path, std::string symbol)
    : path(std::move(path)), symbol(std::move(symbol)) {
  size_t before = allocations;
  load();
  mustReload = allocations != before;
  saveWritableSegments();
}

void Library::load() {
  handle = dlopen(path.c_str(), RTLD_NOW);
  void *found = handle ? dlsym(handle, symbol.c_str()) : nullptr;
  if (!found) {
    std::fprintf(stderr, "%s\n", dlerror());
    _exit(couldNotLoad);
  }
  std::memcpy(&bench, found, sizeof bench);
}

void Library::saveWritableSegments() {
  auto visit = [](dl_phdr_info *object, size_t, void *data) {
    auto &self = *static_cast<Library *>(data);
    if (self.path != object->dlpi_name)
      return 0;
    for (const auto &header :
         std::span(object->dlpi_phdr, object->dlpi_phnum)) {
      self.mustReload |= header.p_type == PT_TLS;
      if (header.p_type != PT_LOAD || !(header.p_flags & PF_W))
        continue;
      auto *first = std::bit_cast<char *>(object->dlpi_addr + header.p_vaddr);
      self.saved.push_back({first, {first, header.p_memsz}});
    }
    return 1;
  };
  dl_iterate_phdr(visit, this);
}

void Library::reset() {
  if (mustReload) {
    dlclose(handle);
    load();
    return;
  }
  for (const Segment &segment : saved)
    std::ranges::copy(segment.bytes, segment.address);
}

} // namespace csim::host
