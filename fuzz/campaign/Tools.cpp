#include "fuzz/campaign/Tools.h"

#include "fuzz/campaign/Fuzzer.h"
#include "support/Installation.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/StringSaver.h"
#include "llvm/Support/xxhash.h"

#include <link.h>

namespace bittrue {
namespace {

/// Takes in the contents of files and not their places, so that two machines
/// with the same tools agree.
class Stamp {
public:
  void addFile(const llvm::Twine &path, size_t mostBytes = SIZE_MAX) {
    if (!llvm::sys::fs::is_regular_file(path))
      return;
    if (auto file = llvm::MemoryBuffer::getFile(
            path, /*IsText=*/false, /*RequiresNullTerminator=*/false))
      hashes.push_back(llvm::utohexstr(
          llvm::xxh3_64bits((*file)->getBuffer().take_front(mostBytes))));
  }

  /// `.json` and `.mlir` files are left out: a campaign may lie in the folder.
  void addFolder(const llvm::Twine &path) {
    std::error_code failure;
    for (llvm::sys::fs::recursive_directory_iterator entry(path, failure), end;
         !failure && entry != end; entry.increment(failure))
      if (!llvm::is_contained({".json", ".mlir", ".lock"},
                              llvm::sys::path::extension(entry->path())))
        addFile(entry->path());
  }

  /// Other files that the command names may be ones that it writes.
  void addCommand(llvm::StringRef command) {
    llvm::BumpPtrAllocator allocator;
    llvm::StringSaver saver(allocator);
    llvm::SmallVector<const char *> words;
    llvm::cl::TokenizeGNUCommandLine(command, saver, words);
    for (llvm::StringRef word : words) {
      word = word.take_back(word.size() - (word.rfind('=') + 1)).trim(";|&()");
      if (word.empty())
        continue;
      if (llvm::is_contained({".py", ".sh", ".so"},
                             llvm::sys::path::extension(word)))
        addFile(word);
      if (auto program = llvm::sys::findProgramByName(word);
          program && llvm::sys::fs::can_execute(*program))
        addFile(*program);
    }
  }

  /// A library's first page has its build ID, which saves reading the rest.
  void addLlvm() {
    dl_iterate_phdr(
        [](dl_phdr_info *library, size_t, void *stamp) {
          llvm::StringRef name = llvm::sys::path::filename(library->dlpi_name);
          if (name.starts_with("libLLVM") || name.starts_with("libMLIR"))
            static_cast<Stamp *>(stamp)->addFile(library->dlpi_name, 4096);
          return 0;
        },
        this);
  }

  std::string finish() {
    llvm::sort(hashes);
    return llvm::utohexstr(llvm::xxh3_64bits(llvm::join(hashes, " ")),
                           /*LowerCase=*/true);
  }

private:
  std::vector<std::string> hashes;
};

/// Whether the command still replies to the first programs as it did.
llvm::Expected<bool> repliesAsBefore(const Settings &settings,
                                     const Ledger &earlier,
                                     const std::atomic<int> &interrupt) {
  Assignment assignment{settings};
  for (const auto &[name, reply] : earlier.replies)
    if (uint64_t index = 0; llvm::to_integer(name, index))
      assignment.indices.push_back(index);
  std::atomic<bool> isOver = false;
  bool isSame = true;
  auto death = Fuzzer(isOver).carryOut(assignment, [&](const Verdict &verdict) {
    auto known = earlier.replies.find(std::to_string(verdict.index));
    isSame &= known != earlier.replies.end() && known->second == verdict.reply;
    isOver = !isSame || interrupt;
  });
  if (!death)
    return death.takeError();
  return isSame && !*death;
}

} // namespace

std::string stampOfTools(const Settings &settings) {
  Stamp stamp;
  stamp.addFolder(installedPath("libexec/bittrue"));
  stamp.addLlvm();
  if (settings.runs(EngineKind::Csim)) {
    stamp.addCommand(CsimOptions().compiler);
    stamp.addFolder(bundledHlsInclude());
  }
  if (!settings.hlsInclude.empty())
    stamp.addFolder(settings.hlsInclude);
  stamp.addCommand(settings.compiler);
  stamp.addCommand(settings.frontend);
  return stamp.finish();
}

bool keepsReply(const Settings &settings, uint64_t position) {
  // A frontend takes seconds for each.
  return position < (settings.frontend.empty() ? 32 : 8);
}

llvm::Expected<std::string>
reasonToStartAfresh(const Settings &settings, const Ledger &earlier,
                    const Ledger &fresh, const std::atomic<int> &interrupt) {
  if (!earlier.hasToolsOf(fresh))
    return "bittrue or a tool under test has changed";
  if (llvm::any_of(llvm::make_second_range(earlier.tally.engines),
                   std::mem_fn(&Attendance::isMostlyAbsent)))
    return "a tool could not run most of them";
  if (settings.compiler.empty() && settings.frontend.empty())
    return "";
  // Nothing says what a command starts in its turn.
  std::string tool = settings.frontend.empty() ? "compiler" : "frontend";
  if (earlier.isFinished && !earlier.isTimed)
    return "the " + tool + " may have changed";
  llvm::Expected<bool> isSame = repliesAsBefore(settings, earlier, interrupt);
  if (!isSame)
    return isSame.takeError();
  return *isSame ? "" : "the " + tool + " replies otherwise than before";
}

} // namespace bittrue
