// Follows each pointer that is made from a member of one of the user's structs,
// through variables, arguments and results, and checks that it keeps to that
// member. An address cannot tell: the first member has that of the whole.
#pragma once

#include "sim/csim/plugin/Guards.h"

namespace csim::plugin {

/// Starts the annotation of a field, which goes on with its size in bytes, a
/// space and its name. Clang repeats it at each use of the field.
constexpr llvm::StringLiteral memberAnnotation = "csim.member";

/// Turns those annotations into marks that `MemberChecker` knows, and says
/// whether there is one.
bool markMembers(llvm::Module &module);

/// For one function, whose pointer variables are no longer in memory.
class MemberChecker {
public:
  explicit MemberChecker(Guards &guards) : guards(guards) {}

  /// `guards` must be aimed at the access.
  void checkAccess(Fault::Rule rule, llvm::Value *pointer, llvm::Value *bytes);
  /// Tells the other side of a call or a return what the pointers are made
  /// from. `guards` must be aimed at the instruction.
  void handOver(llvm::Instruction &instruction);

private:
  /// The parts of a Region, as values. All are null where there is no member.
  using Member = std::array<llvm::Value *, 3>;

  Member none();
  Member memberOf(llvm::Value *pointer);
  Member memberOfRoot(llvm::Value *root);
  Member memberOfPhi(llvm::PHINode &phi);
  Member memberOfLoad(llvm::LoadInst &load);
  llvm::Function *checkedCallee(llvm::Value *call);

  llvm::Value *slot(llvm::Function &function, unsigned number, size_t part);
  Member read(llvm::Function &function, unsigned number);
  void write(llvm::Function &function, unsigned number, const Member &member);

  Guards &guards;
  llvm::DenseMap<llvm::Value *, Member> known;
};

} // namespace csim::plugin
