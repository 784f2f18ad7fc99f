// libFuzzer's way into the reader that `--reader=NAME` picks. run.py calls it.
#include "tests/readers/Mutator.h"
#include "tests/readers/Readers.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

#include <csignal>

using namespace bittrue::readers;

static Reader chosenReader = nullptr;

// NOLINTBEGIN(readability-identifier-naming): libFuzzer names these.
extern "C" {

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);

int LLVMFuzzerInitialize(int *count, char ***words) {
  for (llvm::StringRef word : llvm::ArrayRef(*words, *count))
    if (word.consume_front("--reader="))
      chosenReader = findReader(word);
  if (!chosenReader) {
    llvm::errs() << "give --reader=NAME, with a name from Readers.cpp\n";
    std::exit(2);
  }
  // libFuzzer knows only wall time. This ends it in order at a limit on CPU
  // time.
  std::signal(SIGXCPU, [](int) { std::raise(SIGUSR1); });
  return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  chosenReader(llvm::toStringRef(llvm::ArrayRef(data, size)));
  return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room,
                               unsigned seed) {
  if (seed % 3 == 0)
    return LLVMFuzzerMutate(data, size, room);
  std::string text =
      mutateWords(llvm::toStringRef(llvm::ArrayRef(data, size)), seed);
  return text.copy(reinterpret_cast<char *>(data), room);
}
}
// NOLINTEND(readability-identifier-naming)
