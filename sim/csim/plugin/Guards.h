// Builds the tests of a check, and its calls of the host.
#pragma once

#include "sim/csim/Checks.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

namespace csim::plugin {

/// Whose code a function is.
enum class Owner {
  User,
  /// The standard library, hls::vector and the like, which do what their caller
  /// asks with its memory. Their faults are those of the user's last call.
  Container,
  /// The HLS types, and the testbench.
  Trusted
};

/// What the host is told: see `Fault`. Numbers are extended by their sign.
struct Report {
  Fault::Rule rule;
  llvm::SmallVector<llvm::Value *, 3> numbers = {};
  llvm::Value *name = nullptr;
};

/// What the source calls a local or a global.
std::string plainName(const llvm::Value &variable);

class Guards : public llvm::IRBuilder<> {
public:
  Guards(llvm::Module &module, llvm::ArrayRef<std::string> usersFiles);

  Owner ownerOf(const llvm::Function &function);

  /// What is built from now on goes before `instruction`, and reports its
  /// place.
  void aimAt(llvm::Instruction &instruction);
  /// That place, if it is in the user's code.
  std::optional<Site> place() const { return site; }
  /// Tells the host of that place, if it is in the user's code.
  void markSite();
  /// Ends the trial here if `isBad`.
  void stopIf(llvm::Value *isBad, const Report &report);
  /// Tells the host of an overflow if `isBad`, and goes on.
  void noteIf(llvm::Value *isBad, const Report &report);
  /// Lets the host choose the value of `result` if `isBad`.
  void doubtIf(llvm::Value *isBad, llvm::Instruction &result, Report report);

  llvm::Value *offsetFrom(llvm::Value *first, llvm::Value *pointer);
  /// Whether `bytes` from `offset` on do not all lie below `size`.
  llvm::Value *isOutside(llvm::Value *offset, llvm::Value *bytes,
                         llvm::Value *size);

  llvm::CallInst *callHost(llvm::StringRef function, llvm::Type *result,
                           llvm::ArrayRef<llvm::Value *> arguments);
  llvm::Constant *text(llvm::StringRef text);
  llvm::Constant *nameOf(const llvm::Value &variable) {
    return text(plainName(variable));
  }

  llvm::Module &module;
  /// Whether the code is for the prover, which knows the bounds of each whole
  /// object itself. `stopIf` then makes a promise that it has to show.
  bool isForProver = false;

private:
  std::optional<uint16_t> usersFile(const llvm::DIScope &scope);
  /// Goes on in a block that is entered if `isBad`; false if it never is.
  bool enterIf(llvm::Value *isBad, bool returns);
  llvm::SmallVector<llvm::Value *> argumentsFor(const Report &report);

  llvm::StringMap<uint16_t> fileNumbers;
  llvm::StringMap<llvm::Constant *> texts;
  std::optional<Site> site;
};

} // namespace csim::plugin
