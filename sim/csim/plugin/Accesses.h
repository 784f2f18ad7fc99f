// The checks that each access lies in the port or variable from which its
// pointer was computed, however far the index leads and whatever is there.
#pragma once

#include "sim/csim/plugin/Members.h"

namespace csim::plugin {

/// The bytes that a call of `malloc`, `calloc` or `new` asks for; else null.
llvm::Value *allocatedBytes(Guards &guards, llvm::CallBase &call);

/// For one function, whose pointer variables are no longer in memory.
class AccessChecker {
public:
  /// `hasMembers` is what `markMembers` said.
  AccessChecker(Guards &guards, Owner owner, bool hasMembers)
      : guards(guards), layout(guards.module.getDataLayout()), owner(owner) {
    if (hasMembers)
      members.emplace(guards);
  }

  /// `guards` must be aimed at the instruction.
  void check(llvm::Instruction &instruction);

private:
  /// The members of a Region, as values.
  struct Bounds {
    llvm::Value *first, *bytes, *name;
  };

  void checkCall(llvm::CallBase &call);
  void checkAccess(Fault::Rule rule, llvm::Value *pointer, llvm::Value *bytes);
  void checkAccess(Fault::Rule rule, llvm::Value *pointer, uint64_t bytes);
  void checkOverlap(llvm::CallBase &copy);
  void checkSubscripts(llvm::Value *pointer);
  void checkLeaving(llvm::Value *value);
  bool isPlainlyInside(llvm::Value *pointer, uint64_t bytes) const;

  Bounds boundsOf(llvm::Value *pointer, bool keepsToRow);
  Bounds boundsOfRoot(llvm::Value *root);
  Bounds boundsOfPhi(llvm::PHINode &phi);
  Bounds narrowed(const Bounds &whole, llvm::Value *row, llvm::Value *bytes);

  Guards &guards;
  const llvm::DataLayout &layout;
  Owner owner;
  std::optional<MemberChecker> members;
  llvm::DenseMap<llvm::Value *, Bounds> known;
};

} // namespace csim::plugin
