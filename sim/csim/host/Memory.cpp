#include "sim/csim/host/Memory.h"

#include "support/Limits.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>
#include <unordered_set>

namespace csim::host {
namespace {

const size_t page = sysconf(_SC_PAGESIZE);
std::unordered_set<void *> allocated;
/// Fenced pages come on top of the heap's allowance.
size_t fencedBytes = 0;

} // namespace

void fail(const char *why) {
  std::fprintf(stderr, "%s\n", why);
  std::abort();
}

void limitMemory() {
  rlimit limit;
  getrlimit(RLIMIT_AS, &limit);
  limit.rlim_cur = 4 * bittrue::limits::memoryBytes + fencedBytes;
  setrlimit(RLIMIT_AS, &limit);
}

Fenced::Fenced(size_t bytes) : length((bytes + page - 1) / page * page) {
  fencedBytes += length;
  limitMemory();
  void *all = mmap(nullptr, length + 2 * page, PROT_NONE,
                   MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  first = static_cast<char *>(all) + page;
  if (all == MAP_FAILED || mprotect(first, length, PROT_READ | PROT_WRITE))
    fail("out of memory");
}

Fenced::~Fenced() {
  munmap(first - page, length + 2 * page);
  fencedBytes -= length;
}

void *allocate(int64_t bytes) {
  void *memory = std::calloc(bytes ? bytes : 1, 1);
  if (!memory)
    fail("out of memory");
  allocated.insert(memory);
  return memory;
}

void release(void *memory) {
  if (allocated.erase(memory))
    std::free(memory);
}

void releaseAll() {
  std::ranges::for_each(allocated, std::free);
  allocated.clear();
}

} // namespace csim::host
