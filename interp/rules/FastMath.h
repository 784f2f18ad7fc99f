// What `nnan` and `ninf` promise: an op that has one of them gives poison if it
// takes or gives such a float.
#pragma once

#include "interp/compile/Compiler.h"

namespace bittrue::interp {

/// Redefines the results of `op`, if it makes such a promise.
void keepFastMathPromises(Compiler &c, mlir::Operation *op);

/// Adds rules on scalars that need not think of these flags.
struct FloatRules {
  template <class... Ops>
  void add(auto rule) {
    rules.addElementwise<Ops...>([rule](Compiler &c, auto op) {
      rule(c, op);
      keepFastMathPromises(c, op);
    });
  }
  void add(const std::string &name, Rules::Rule rule) {
    rules.addElementwise(name, [rule](Compiler &c, mlir::Operation *op) {
      rule(c, op);
      keepFastMathPromises(c, op);
    });
  }

  Rules &rules;
};

} // namespace bittrue::interp
