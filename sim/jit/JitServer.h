// The JIT as it runs inside the worker. sim/worker/Protocol.h says what each
// request holds and what it is answered with.
#pragma once

#include "sim/jit/Call.h"
#include "sim/jit/Entry.h"
#include "sim/worker/Wire.h"

namespace bittrue {

class Backend;

class JitServer {
public:
  JitServer();
  ~JitServer();

  llvm::Expected<std::string> compile(wire::Reader &request);
  llvm::Expected<std::string> run(wire::Reader &request);
  llvm::Expected<std::string> time(wire::Reader &request);

private:
  llvm::Expected<Outcome> runOnGarbage(const Trial &trial, size_t position);

  std::unique_ptr<Backend> backend;
  Callee callee;
  std::vector<PublicGlobal> globals;
  /// One for each of them.
  const char *const *addresses = nullptr;
  bool dirtiesBuffers = false;
};

} // namespace bittrue
