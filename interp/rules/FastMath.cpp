#include "interp/rules/FastMath.h"
#include "ir/FastMath.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;

namespace bittrue::interp {

void keepFastMathPromises(Compiler &c, Operation *op) {
  using arith::FastMathFlags;
  FastMathFlags flags = fastMathFlagsOf(op);
  Builder::Excluded excluded{
      .nans = bitEnumContainsAll(flags, FastMathFlags::nnan),
      .infinities = bitEnumContainsAll(flags, FastMathFlags::ninf)};
  if (!excluded.nans && !excluded.infinities)
    return;
  const char *breach =
      !excluded.infinities ? " a NaN although it promises nnan"
      : !excluded.nans
          ? " an infinity although it promises ninf"
          : " a NaN or an infinity although it promises nnan and ninf";

  Builder &b = c.builder;
  auto check = [&](Reg value, const char *verb, ValueRange suspects) {
    Regs floats;
    for (Value suspect : suspects)
      if (typeOf(suspect).isFloat())
        floats.push_back(c.scalar(suspect));
    return b.poisonIfAny(value, typeOf(suspects.front()), floats, excluded,
                         b.site("broken-fastmath", Twine(verb) + breach));
  };
  for (Value result : op->getResults()) {
    Reg value = check(c.scalar(result), "is given", op->getOperands());
    c.define(result, check(value, "gives", result));
  }
}

} // namespace bittrue::interp
