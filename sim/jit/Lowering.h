// Takes a kernel from the dialects that it was written in to LLVM IR, by MLIR's
// own conversions. Only those run that the kernel needs, and no canonicalizer.
#pragma once

#include "sim/jit/Call.h"

namespace llvm {
class Function;
class LLVMContext;
class Module;
} // namespace llvm

namespace bittrue {

struct Lowered {
  std::unique_ptr<llvm::Module> code;
  /// It takes each buffer as the fields of a descriptor.
  llvm::Function *top;
  std::vector<ArgumentLayout> layouts;
};

/// Uses up `module`. Runs inside the worker, to which it announces each stage.
llvm::Expected<Lowered> lower(Module &module, llvm::StringRef top,
                              llvm::StringRef dataLayout,
                              llvm::LLVMContext &context, bool optimises);

} // namespace bittrue
