// The worker: serves the requests of Protocol.h until its input ends.

#include "sim/jit/JitServer.h"
#include "sim/jit/LowerTosa.h"
#include "sim/worker/Channel.h"
#include "sim/worker/Passes.h"
#include "support/process/Confine.h"

#include "mlir/IR/BuiltinOps.h"

#include "llvm/Support/thread.h"

#include <cstdlib>

using namespace bittrue;
using protocol::Kind;

/// Kernels keep buffers on the stack, and MLIR recurses over nested IR.
constexpr unsigned stackBytes = 640 << 20;

template <class Steps>
static llvm::Expected<std::string> transform(wire::Reader &request, auto run) {
  llvm::StringRef bytes;
  Steps steps{};
  request.read(bytes, steps);
  auto module = Module::deserialize(bytes);
  if (!module)
    return module.takeError();
  if (llvm::Error error = run((*module)->op(), steps))
    return error;
  return (*module)->serialize();
}

static llvm::Expected<std::string> answer(Kind kind, wire::Reader request,
                                          JitServer &jit) {
  switch (kind) {
  case Kind::Transform:
    return transform<std::vector<std::string>>(request, runPasses);
  case Kind::LowerTosa:
    return transform<size_t>(request, lowerTosa);
  case Kind::Compile:
    return jit.compile(request);
  case Kind::Run:
    return jit.run(request);
  case Kind::Time:
    return jit.time(request);
  default:
    return couldNotRun({}, "the worker is of another build of bittrue");
  }
}

static void serve() {
  JitServer jit;
  std::string payload;
  while (std::optional<Kind> kind = channel::receive(payload)) {
    if (auto result = answer(*kind, wire::Reader(payload), jit))
      channel::send(Kind::Done, *result);
    else
      channel::send(Kind::Error, wire::encodeError(result.takeError()));
  }
  std::_Exit(0);
}

/// A crash of a kernel is a finding, so a sanitizer must leave it a signal.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" const char *__asan_default_options() {
  return "allow_user_poisoning=0:allocator_may_return_null=1:detect_leaks=0:"
         "handle_segv=0:handle_sigfpe=0:handle_sigbus=0:hard_rss_limit_mb=8192";
}

int main() {
  channel::open();
  confine();
  llvm::thread(std::optional(stackBytes), serve).join();
}
