// All that compiled code can call: its heap, libm, and the compiler's helpers.
#pragma once

#include "sim/garbage/Garbage.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/Twine.h"

namespace bittrue::host {

/// The only symbols that the JIT resolves.
const llvm::StringMap<void *> &symbols();

/// Whether IR in the LLVM dialect may call a function of this name, as MLIR's
/// lowerings make it do.
bool isCallable(llvm::StringRef name);

/// Whether `name` is a double function of libm whose last bit depends on the
/// implementation, so that every engine must really call it.
bool isInexactMath(llvm::StringRef name);

/// The `malloc` of compiled code. The block is zeroed, since LLVM takes the
/// padding bits of an odd-width integer to be zero.
void *allocate(size_t bytes);
/// The function `void(void *, size_t)` that fills a buffer with the garbage
/// that was set last.
constexpr llvm::StringLiteral dirtySymbol = "bittrue.dirty";
void setGarbage(const Garbage &garbage);
/// Ends a trial: the frontends' kernels free nothing themselves.
void freeEverything();

/// Every call of compiled code goes through here. UndefinedBehaviorSanitizer
/// would read the bytes before the function, which may start its mapping.
template <typename... Parameters, typename... Arguments>
[[clang::no_sanitize("function")]] void
callCompiled(void (*function)(Parameters...), Arguments... arguments) {
  function(arguments...);
}

/// Ends the worker for a fault of the compiled code.
[[noreturn]] void die(const llvm::Twine &reason);

} // namespace bittrue::host
