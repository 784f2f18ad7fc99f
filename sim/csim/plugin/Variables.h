// Fills locals with garbage, follows whether they are set, and tells the host
// where the variables are whose addresses get about.
#pragma once

#include "sim/csim/plugin/Guards.h"

#include "llvm/IR/ValueHandle.h"

namespace csim::plugin {

/// A read of a scalar that was declared without a value.
struct ScalarRead {
  llvm::Instruction *value;
  llvm::WeakTrackingVH isSet;
  llvm::Constant *name;
};

/// Puts garbage in place of clang's pattern for locals without an initialiser,
/// and into what `malloc` and `new` give.
std::vector<ScalarRead> dirtyVariables(Guards &guards, llvm::Function &function,
                                       bool observes);

/// Takes scalars and pointers out of memory, so that checks can follow them.
void promoteVariables(llvm::Function &function, bool onlyPointers = false);

/// Whether other code may index a pointer into this local or global.
bool isShared(llvm::Value &variable);

/// These two give each variable a gap on either side, so that the end of one
/// is not the start of another, and make it known to the host.
void announceLocals(Guards &guards, llvm::ArrayRef<llvm::AllocaInst *> locals);
void announceGlobals(Guards &guards,
                     llvm::ArrayRef<llvm::GlobalVariable *> globals,
                     llvm::StringRef symbol);

} // namespace csim::plugin
