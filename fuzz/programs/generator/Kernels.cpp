// Loop nests that real kernels have and chance would not make. Each stands at
// the start of the top function, and its tensor is in no scope.
#include "fuzz/programs/generator/Maker.h"

#include "llvm/Support/SaveAndRestore.h"

namespace bittrue::generator {

using enum Operation::Kind;

static Expr cellAt(const ast::Declaration &tensor,
                   llvm::ArrayRef<ast::Axis> axes) {
  ast::Node load{.op = Op::Load, .type = tensor.type, .name = tensor.name};
  for (const ast::Axis &axis : axes.take_back(tensor.shape.size()))
    load.operands.push_back(ast::loopVariable(axis.name));
  return Expr(std::move(load));
}

void Maker::mixIntoCell(const Expr &cell, const Expr &term) {
  Expr sum = storable(mix(cell, drain(term)), cell->type);
  emit({.kind = Store,
        .name = cell->name,
        .operands = cell->operands,
        .value = sum});
}

ast::Declaration Maker::makeSweep() {
  ast::Declaration tensor{newName("D"), drawType(), {dynamicSize}};
  if (dice.chance(80))
    tensor.shape.push_back(dice.chance(85) ? dynamicSize : profile.extent);
  std::vector<ast::Axis> axes;
  // The cell's place in row-major order.
  Expr position;
  for (unsigned axis = 0; axis < tensor.shape.size(); ++axis) {
    Expr size = ast::loopVariable(newName("n"));
    emit({.kind = Let,
          .declared = {{size->name, Type::index()}},
          .value = ast::tensorSize(tensor.name, axis)});
    axes.push_back({newName("i"), ast::indexConstant(0), size});
    Expr counter = ast::loopVariable(axes.back().name);
    position = position ? position * size + counter : counter;
  }

  // The counters have no known interval, so they too stay out of scope.
  llvm::SaveAndRestore outerTrips(trips, profile.maxTrips);
  Operation loop{.kind = For, .style = drawStyle()};
  inside(loop, [&] {
    Expr cell = cellAt(tensor, axes);
    if (dice.chance(50))
      update(cell, /*isTensor=*/true);
    mixIntoCell(cell, dice.chance(40) ? convert(position, tensor.type)
                                      : value(dice.below(2)));
  });
  loop.axes = std::move(axes);
  emit(std::move(loop));
  return tensor;
}

ast::Declaration Maker::makeAccumulator() {
  ast::Declaration total{newName("T"), drawType(),
                         drawShape(profile.maxTrips / 2)};
  emit({.kind = Allocate,
        .declared = {total},
        .value = ast::constant(total.type, 0),
        .style = drawStyle()});
  llvm::SaveAndRestore outerTrips(trips);
  Operation loop{.kind = For, .axes = {enterBox(2)}, .style = drawStyle()};
  for (int64_t size : total.shape)
    loop.axes.push_back(enterBox(size));
  inside(loop, [&] { mixIntoCell(cellAt(total, loop.axes), value(1)); });
  emit(std::move(loop));
  return total;
}

} // namespace bittrue::generator
