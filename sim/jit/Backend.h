// LLVM's optimiser and code generator for this processor, and ORC's linker.
#pragma once

#include "llvm/Support/Error.h"

#include <memory>

namespace llvm {
class LLVMContext;
class Module;
} // namespace llvm

namespace bittrue {

/// Slow to make and quick to use again. It holds the code of one kernel.
class Backend {
public:
  static llvm::Expected<std::unique_ptr<Backend>> create();
  ~Backend();

  /// What all code for this backend must be made in.
  llvm::LLVMContext &context();
  const std::string &dataLayout() const;
  /// LLVM's default pipeline of that level.
  void optimise(llvm::Module &code, unsigned level);
  /// Compiles and links `code` in place of what was loaded before, against the
  /// symbols of Host.h alone. Gives the address of the function `name`.
  llvm::Expected<void *> load(llvm::Module &code, unsigned level,
                              llvm::StringRef name);
  /// Another symbol of that code; null if it has none of that name.
  void *find(llvm::StringRef name);

private:
  struct State;
  explicit Backend(std::unique_ptr<State> state);
  std::unique_ptr<State> state;
};

} // namespace bittrue
