#include "interp/observe/Nudge.h"

#include "interp/compile/Compiler.h"
#include "interp/semantics/Real.h"

#include "mlir/IR/BuiltinTypes.h"

namespace bittrue::interp {
namespace {

class Nudger final : public Observer {
public:
  Nudger(const Metered &value, double amount)
      : target(mlir::Value::getFromOpaquePointer(value.id)), type(value.type),
        amount(amount) {}

  void enter(Compiler &c, mlir::Block &block) override {
    if (llvm::is_contained(block.getArguments(), target))
      nudge(c);
  }
  void before(Compiler &, mlir::Operation *) override {}
  void after(Compiler &c, mlir::Operation *op) override {
    if (op == target.getDefiningOp())
      nudge(c);
  }

private:
  Reg greater(Builder &b, Reg value) const {
    using namespace semantics;
    if (type.isFloat())
      return b.real<AddF>(type, value,
                          b.constant(type.width, roundToFloat(amount, type)));
    Reg next = b.integer<Add>(value, 1);
    return type.isSigned ? b.integer<MaxS>(value, next)
                         : b.integer<MaxU>(value, next);
  }

  void nudge(Compiler &c) const {
    Builder &b = c.builder;
    if (c.isNumber(target))
      return c.define(target, greater(b, c.scalar(target)));
    // An argument's buffer is changed in place, since it is an output too.
    Array from = c.array(target);
    Array to = mlir::isa<mlir::MemRefType>(target.getType())
                   ? from
                   : allocate(b, from.sizes, from.width);
    b.loopOver(from.sizes, [&](llvm::ArrayRef<Reg> point) {
      store(b, to, asSums(point), greater(b, load(b, from, asSums(point))));
    });
    c.define(target, to);
  }

  mlir::Value target;
  ElementType type;
  double amount;
};

} // namespace
} // namespace bittrue::interp

void bittrue::withNudged(const Kernel &kernel, const Metered &value,
                         double amount, InterpreterOptions options,
                         llvm::function_ref<void(Interpreter &)> use) {
  interp::Nudger nudger(value, amount);
  if (auto interpreter = llvm::expectedToOptional(
          Interpreter::compile(kernel, options, &nudger)))
    use(*interpreter);
}
