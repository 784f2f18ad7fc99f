// Constants that are written as a resource, or as their cells other than zero.
#include "ir/spell/Spell.h"

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "mlir/IR/Operation.h"

using namespace mlir;

namespace bittrue {

/// Null if the file has left its bytes out, or has too few.
static Attribute denseOf(DenseResourceElementsAttr resource) {
  ShapedType type = resource.getType();
  const AsmResourceBlob *blob = resource.getRawHandle().getBlob();
  if (!blob || !type.getElementType().isIntOrIndexOrFloat())
    return {};
  ArrayRef<char> bytes = blob->getData();
  unsigned width =
      type.getElementType().isIndex() ? 64 : type.getElementTypeBitWidth();
  size_t each = llvm::divideCeil(width, 8);
  if (bytes.size() != each * type.getNumElements())
    return {};
  if (width % 8 == 0)
    return DenseElementsAttr::getFromRawBuffer(type, bytes);
  if (!type.getElementType().isInteger())
    return {};
  std::vector<APInt> values;
  for (; !bytes.empty(); bytes = bytes.drop_front(each)) {
    APInt value(8 * each, 0);
    LoadIntFromMemory(value, reinterpret_cast<const uint8_t *>(bytes.data()),
                      each);
    values.push_back(value.trunc(width));
  }
  return DenseElementsAttr::get(type, values);
}

template <class Number>
static Attribute denseOf(SparseElementsAttr sparse, const Number &zero) {
  std::vector<Number> cells(sparse.getNumElements(), zero);
  SmallVector<Number> given(sparse.getValues().getValues<Number>());
  // Of two for one cell, MLIR takes the first.
  SmallVector<uint64_t> indices(sparse.getIndices().getValues<uint64_t>());
  size_t rank = sparse.getType().getRank();
  for (size_t at = sparse.getIndices().getType().getDimSize(0); at--;)
    cells[ElementsAttr::getFlattenedIndex(
        sparse.getType(), ArrayRef(indices).slice(at * rank, rank))] =
        given[std::min(at, given.size() - 1)];
  return DenseElementsAttr::get(sparse.getType(), cells);
}

static Attribute denseOf(Attribute value) {
  if (auto resource = dyn_cast<DenseResourceElementsAttr>(value))
    return denseOf(resource);
  auto sparse = cast<SparseElementsAttr>(value);
  Type element = sparse.getElementType();
  if (auto real = dyn_cast<FloatType>(element))
    return denseOf(sparse, APFloat::getZero(real.getFloatSemantics()));
  if (!element.isIntOrIndex())
    return {};
  return denseOf(
      sparse,
      APInt(element.isIndex() ? 64 : element.getIntOrFloatBitWidth(), 0));
}

bool spell::constant(Operation *op, bool rewrites) {
  bool hasOne = false;
  for (StringRef name : {"value", "values", "initial_value"}) {
    Attribute value = op->getAttr(name);
    if (!isa_and_present<DenseResourceElementsAttr, SparseElementsAttr>(value))
      continue;
    hasOne = true;
    if (Attribute dense = rewrites ? denseOf(value) : nullptr)
      op->setAttr(name, dense);
  }
  return hasOne;
}

} // namespace bittrue
