#include "interp/rules/Rules.h"

#include "interp/rules/Tosa.h"
#include "interp/rules/Vector.h"
#include "interp/rules/llvm/Llvm.h"

#include "mlir/IR/Operation.h"

namespace bittrue::interp {

const Rules &Rules::all() {
  static const Rules rules = [] {
    Rules all;
    for (auto *addRules : {addAffineRules,       addAlloRules,
                           addControlRules,      addIntegerRules,
                           addLinalgRules,       addLlvmCallRules,
                           addLlvmGlobalRules,   addLlvmIntegerRules,
                           addLlvmMemoryRules,   addLlvmValueRules,
                           addLlvmVectorRules,   addMemRefRules,
                           addPackRules,         addRealRules,
                           addStreamRules,       addTensorRules,
                           addTosaRules,         addVectorMaskRules,
                           addVectorMemoryRules, addVectorReductionRules,
                           addVectorShapeRules})
      addRules(all);
    return all;
  }();
  return rules;
}

} // namespace bittrue::interp
