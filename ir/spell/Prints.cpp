// `vector.print` and the calls of MLIR's runner utilities become the same
// `print`s, one for each number and each mark. So a program and its lowered
// self print the same list.
#include "ir/spell/Prints.h"

#include "ir/Types.h"
#include "ir/dialect/AlloDialect.h"
#include "ir/spell/Spell.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "llvm/ADT/StringSwitch.h"

using namespace mlir;

namespace bittrue {

Type elementPrintedBy(StringRef name, MLIRContext *context) {
  Builder builder(context);
  unsigned width = 0;
  if (!name.consume_front("printMemref"))
    return {};
  if (name.consume_front("I"))
    return name == "nd"                    ? Type(builder.getIndexType())
           : !name.getAsInteger(10, width) ? builder.getIntegerType(width % 128)
                                           : Type();
  return llvm::StringSwitch<Type>(name)
      .Case("F16", builder.getF16Type())
      .Case("BF16", builder.getBF16Type())
      .Case("F32", builder.getF32Type())
      .Case("F64", builder.getF64Type())
      .Default({});
}

namespace {

/// A larger vector stays as it is, and is then refused.
constexpr int64_t mostPrintedElements = 1 << 14;

class PrintWriter {
public:
  explicit PrintWriter(Operation *op) : builder(op->getLoc(), op) {}

  void text(StringRef words) {
    std::string format;
    for (char each : words.take_until([](char c) { return c == '\0'; }))
      format.append(each == '%' ? 2 : 1, each);
    allo::PrintOp::create(builder, ValueRange(), builder.getStringAttr(format),
                          nullptr);
  }

  /// An integer is widened to the 64 bits that the runner's functions take.
  void number(Value value, bool isUnsigned) {
    Type type = value.getType(), wide = builder.getI64Type();
    if (type.isIndex()) {
      value = arith::IndexCastOp::create(builder, wide, value);
    } else if (type.isInteger()) {
      unsigned width = type.getIntOrFloatBitWidth();
      if (!type.isSignlessInteger())
        value = UnrealizedConversionCastOp::create(
                    builder, builder.getIntegerType(width), value)
                    .getResult(0);
      if (width < 64 && isUnsigned)
        value = arith::ExtUIOp::create(builder, wide, value);
      else if (width < 64)
        value = arith::ExtSIOp::create(builder, wide, value);
    }
    allo::PrintOp::create(
        builder, value,
        builder.getStringAttr(isa<FloatType>(type) ? "%g" : "%d"),
        builder.getStringAttr(isUnsigned ? "u" : "s"));
  }

  void elements(Value value, SmallVector<int64_t> position = {}) {
    auto vector = dyn_cast<VectorType>(value.getType());
    if (vector && position.size() < std::max<size_t>(vector.getRank(), 1)) {
      text("( ");
      int64_t size = vector.getRank() ? vector.getDimSize(position.size()) : 1;
      for (position.push_back(0); position.back() < size; ++position.back()) {
        if (position.back())
          text(", ");
        elements(value, position);
      }
      return text(" )");
    }
    if (vector)
      value = vector::ExtractOp::create(
          builder, value, ArrayRef(position).take_front(vector.getRank()));
    Type type = value.getType();
    number(value,
           type.isIndex() || type.isUnsignedInteger() || type.isInteger(1));
  }

  void whole(Value array) {
    if (auto tensor = dyn_cast<RankedTensorType>(array.getType()))
      array = bufferization::ToBufferOp::create(
          builder, MemRefType::get(tensor.getShape(), tensor.getElementType()),
          array, /*read_only=*/true);
    allo::PrintMemRefOp::create(builder, array);
  }

  ImplicitLocOpBuilder builder;
};

std::optional<StringRef> markOf(StringRef name) {
  return llvm::StringSwitch<std::optional<StringRef>>(name)
      .Case("open", "( ")
      .Case("close", " )")
      .Case("comma", ", ")
      .Case("newline", "\n")
      .Default(std::nullopt);
}

bool printVector(vector::PrintOp op, bool rewrites) {
  Value source = op.getSource();
  auto vector = dyn_cast<VectorType>(source ? source.getType()
                                            : IndexType::get(op.getContext()));
  if ((source && !elementTypeOf(source.getType())) ||
      (vector &&
       (vector.isScalable() || vector.getNumElements() > mostPrintedElements)))
    return false;
  if (!rewrites)
    return true;
  PrintWriter writer(op);
  if (source)
    writer.elements(source);
  if (std::optional<StringRef> words = op.getStringLiteral())
    writer.text(*words);
  else if (auto mark = markOf(stringifyEnum(op.getPunctuation())))
    writer.text(*mark);
  return true;
}

/// The text of the constant that a pointer leads to.
std::optional<std::string> textAt(Value pointer) {
  while (auto step = pointer.getDefiningOp<LLVM::GEPOp>()) {
    if (llvm::any_of(step.getRawConstantIndices(), std::identity()))
      return std::nullopt;
    pointer = step.getBase();
  }
  auto address = pointer.getDefiningOp<LLVM::AddressOfOp>();
  auto global = address ? SymbolTable::lookupNearestSymbolFrom<LLVM::GlobalOp>(
                              address, address.getGlobalNameAttr())
                        : nullptr;
  Attribute value =
      global && global.getConstant() ? global.getValueOrNull() : nullptr;
  if (auto text = dyn_cast_if_present<StringAttr>(value))
    return text.str();
  auto bytes = dyn_cast_if_present<DenseIntElementsAttr>(value);
  if (!bytes || !bytes.getElementType().isInteger(8))
    return std::nullopt;
  return std::string(bytes.value_begin<char>(), bytes.value_end<char>());
}

/// What was cast to the value, if that is ranked.
Value rankedSource(Value value) {
  while (isa_and_present<memref::CastOp, tensor::CastOp>(value.getDefiningOp()))
    value = value.getDefiningOp()->getOperand(0);
  return isa<MemRefType, RankedTensorType>(value.getType()) &&
                 !vectorElementOf(value.getType())
             ? value
             : nullptr;
}

/// What to write for a call of the function without a body; null if unknown.
std::function<void(PrintWriter &)> printOfCall(StringRef name,
                                               ValueRange operands) {
  if (operands.empty() && name.consume_front("print"))
    if (std::optional<StringRef> mark = markOf(name.lower()))
      return [=](PrintWriter &writer) { writer.text(*mark); };
  if (operands.size() != 1)
    return nullptr;
  Value value = operands.front();
  Type type = value.getType();
  if (name == "printString" || name == "puts")
    if (std::optional<std::string> text = textAt(value))
      return [=](PrintWriter &writer) {
        writer.text(text->c_str() + std::string(name == "puts", '\n'));
      };
  if (elementPrintedBy(name, type.getContext()))
    if (Value ranked = rankedSource(value))
      return [=](PrintWriter &writer) { writer.whole(ranked); };
  if (((name == "printI64" || name == "printU64") && type.isIntOrIndex()) ||
      ((name == "printF32" || name == "printF64") && isa<FloatType>(type)))
    return
        [=](PrintWriter &writer) { writer.number(value, name == "printU64"); };
  if ((name == "printF16" || name == "printBF16") && type.isInteger(16))
    return [=](PrintWriter &writer) {
      ImplicitLocOpBuilder &builder = writer.builder;
      Type real =
          name == "printF16" ? builder.getF16Type() : builder.getBF16Type();
      writer.number(arith::BitcastOp::create(builder, real, value), false);
    };
  return nullptr;
}

} // namespace

bool spell::print(Operation *op, bool rewrites) {
  bool isOne = false;
  if (auto ofVector = dyn_cast<vector::PrintOp>(op)) {
    isOne = printVector(ofVector, rewrites);
  } else if (auto name = isa<CallOpInterface>(op) && op->use_empty()
                             ? op->getAttrOfType<FlatSymbolRefAttr>("callee")
                             : nullptr) {
    auto write = printOfCall(name.getValue(), op->getOperands());
    auto callee =
        write ? SymbolTable::lookupNearestSymbolFrom<FunctionOpInterface>(op,
                                                                          name)
              : nullptr;
    isOne = callee && callee.isExternal();
    if (PrintWriter writer(op); isOne && rewrites)
      write(writer);
  }
  if (isOne && rewrites)
    op->erase();
  return isOne;
}

} // namespace bittrue
