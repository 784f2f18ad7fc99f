#include "sim/transform/LoweredTop.h"

#include "ir/Types.h"
#include "sim/transform/Layouts.h"
#include "sim/transform/PortMap.h"

#include "mlir/Conversion/LLVMCommon/MemRefBuilder.h"
#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace bittrue {
namespace {

/// Where a descriptor has the pointer that loads and stores go through.
constexpr int64_t alignedField = 1;

/// The type of a load or store through `buffer`, a pointer or a descriptor.
Type accessedType(Value buffer) {
  llvm::SetVector<Value> derived;
  derived.insert(buffer);
  for (size_t next = 0; next < derived.size(); ++next)
    for (Operation *user : derived[next].getUsers()) {
      if (auto load = dyn_cast<LLVM::LoadOp>(user);
          load && load.getType().isInteger())
        return load.getType();
      if (auto store = dyn_cast<LLVM::StoreOp>(user);
          store && store.getValue().getType().isInteger())
        return store.getValue().getType();
      if (isa<LLVM::GEPOp, LLVM::InsertValueOp, LLVM::ExtractValueOp>(user) &&
          isa<LLVM::LLVMPointerType, LLVM::LLVMStructType>(
              user->getResult(0).getType()))
        derived.insert(user->getResult(0));
    }
  return {};
}

/// What was inserted as that field of a struct; the struct if that is not seen.
Value insertedField(Value whole, int64_t field) {
  for (auto insert = whole.getDefiningOp<LLVM::InsertValueOp>(); insert;
       insert = insert.getContainer().getDefiningOp<LLVM::InsertValueOp>())
    if (insert.getPosition() == ArrayRef(field))
      return insert.getValue();
  return whole;
}

/// The vector that this type of LLVM's stands for; null if none.
VectorType raisedVector(Type type) {
  auto array = dyn_cast<LLVM::LLVMArrayType>(type);
  VectorType row = array ? raisedVector(array.getElementType()) : nullptr;
  if (!row)
    return dyn_cast<VectorType>(type);
  Shape shape = {static_cast<int64_t>(array.getNumElements())};
  llvm::append_range(shape, row.getShape());
  return VectorType::get(shape, row.getElementType());
}

bool isPlainValue(Type type) {
  return type.isIntOrFloat() || raisedVector(type);
}

/// One way in which the ports of the original may have been lowered.
struct Convention {
  std::vector<Port> arguments, results;
  bool hasBarePointers;
  /// How many of `arguments` were arguments in the original.
  size_t kept;
};

LowerToLLVMOptions withIndexWidth(Operation *op, unsigned width) {
  LowerToLLVMOptions options(op->getContext());
  options.overrideIndexBitwidth(width);
  return options;
}

class Wrapper {
public:
  Wrapper(const Kernel &original, LLVM::LLVMFuncOp callee, unsigned indexWidth)
      : original(original), callee(callee),
        converter(callee.getContext(), withIndexWidth(callee, indexWidth)),
        builder(callee.getLoc(), callee) {}

  /// Null if the callee's type fits no convention.
  func::FuncOp build() {
    const Signature &ports = original.declared;
    for (size_t count = 0; count <= ports.results.size(); ++count)
      if (auto moved = movedResults(ports.results, count))
        for (bool bare : {false, true}) {
          Convention convention{
              ports.arguments, {}, bare, ports.arguments.size()};
          for (auto [port, isMoved] : llvm::zip(ports.results, *moved))
            (isMoved ? convention.arguments : convention.results)
                .push_back(port);
          for (Port &port :
               llvm::drop_begin(convention.arguments, convention.kept))
            port.form = Port::Form::Memref;
          if (fitsArguments(convention) && fitsResults(convention))
            return build(convention);
        }
    return {};
  }

private:
  bool goesByValue(const Port &port) const {
    return port.form == Port::Form::Scalar || isVectorPort(original, port);
  }
  /// That of the original, if it has become `lowered`.
  Type valueType(const Port &port, Type lowered) {
    Type before = typeOfPort(original, port);
    if (!raisedVector(lowered))
      return lowered;
    return converter.convertType(before) == lowered ? before
                                                    : raisedVector(lowered);
  }
  size_t rankOf(const Port &port) const {
    VectorType element = vectorElementOf(typeOfPort(original, port));
    return port.shape.size() - (element ? element.getRank() : 0);
  }

  Type descriptorType(const Port &port) {
    return converter.convertType(MemRefType::get(
        Shape(rankOf(port), ShapedType::kDynamic), builder.getI8Type()));
  }

  bool fitsArguments(const Convention &convention) {
    // A null type stands for any number or vector.
    SmallVector<Type> wanted;
    for (const Port &port : convention.arguments) {
      if (goesByValue(port)) {
        wanted.emplace_back();
        continue;
      }
      wanted.append(convention.hasBarePointers ? 1 : 2, pointerType());
      if (!convention.hasBarePointers)
        wanted.append(1 + 2 * rankOf(port), converter.getIndexType());
    }
    return llvm::equal(wanted, callee.getArgumentTypes(),
                       [](Type want, Type got) {
                         return want ? want == got : isPlainValue(got);
                       });
  }

  bool fitsResults(const Convention &convention) {
    ArrayRef<Type> types = callee.getResultTypes();
    if (convention.results.size() > 1 && types.size() == 1)
      if (auto packed = dyn_cast<LLVM::LLVMStructType>(types.front()))
        types = packed.getBody();
    return llvm::equal(convention.results, types,
                       [&](const Port &port, Type type) {
                         if (goesByValue(port))
                           return isPlainValue(type);
                         if (convention.hasBarePointers)
                           return type == pointerType() &&
                                  ShapedType::isStaticShape(port.shape);
                         return type == descriptorType(port);
                       });
  }

  Type pointerType() { return LLVM::LLVMPointerType::get(callee.getContext()); }

  /// Its code knows the strides that the original's type fixed. Its integers
  /// may have been widened, which only the accesses through `buffer` show.
  MemRefType bufferType(const Port &port, Value buffer) {
    Type before = typeOfPort(original, port);
    Type element = getElementTypeOrSelf(before);
    if (!port.type.isFloat() && !isa<VectorType>(element)) {
      element = buffer && !viewsBytes ? accessedType(buffer) : Type();
      if (!element)
        element = builder.getIntegerType(port.type.width);
    }
    auto memref = dyn_cast<MemRefType>(before);
    return MemRefType::get(
        ArrayRef(port.shape).take_front(rankOf(port)), element,
        memref && memref.isStrided() ? memref.getLayout() : nullptr);
  }

  Value cast(Type type, Value value) {
    if (type == value.getType())
      return value;
    return UnrealizedConversionCastOp::create(builder, type, value)
        .getResult(0);
  }

  void passArgument(const Port &port, bool bare, Block &body,
                    SmallVector<Value> &operands) {
    size_t next = operands.size();
    if (goesByValue(port)) {
      Type lowered = callee.getArgumentTypes()[next];
      operands.push_back(
          cast(lowered,
               body.addArgument(valueType(port, lowered), callee.getLoc())));
      return;
    }
    MemRefType type =
        bufferType(port, callee.getArgument(bare ? next : next + alignedField));
    Value descriptor =
        cast(descriptorType(port), body.addArgument(type, callee.getLoc()));
    if (bare)
      operands.push_back(
          MemRefDescriptor(descriptor).alignedPtr(builder, callee.getLoc()));
    else
      MemRefDescriptor::unpack(builder, callee.getLoc(), descriptor, type,
                               operands);
  }

  /// The pointer or descriptor that the callee's code returns as a result.
  Value returnedBuffer(size_t index, bool isPacked) {
    Value value;
    callee.walk([&](LLVM::ReturnOp op) { value = op.getArg(); });
    if (value && isPacked)
      value = insertedField(value, index);
    return value ? insertedField(value, alignedField) : value;
  }

  Value takeResult(const Convention &convention, size_t index, Value result) {
    const Port &port = convention.results[index];
    bool isPacked = convention.results.size() > 1;
    if (isPacked)
      result = LLVM::ExtractValueOp::create(builder, result, int64_t(index));
    if (goesByValue(port))
      return cast(valueType(port, result.getType()), result);
    MemRefType type = bufferType(port, returnedBuffer(index, isPacked));
    if (convention.hasBarePointers)
      result = MemRefDescriptor::fromStaticShape(builder, callee.getLoc(),
                                                 converter, type, result);
    else if (port.form == Port::Form::Tensor) // Its buffer may have any layout.
      type = MemRefType::Builder(type).setLayout(
          StridedLayoutAttr::get(type.getContext(), ShapedType::kDynamic,
                                 Shape(type.getRank(), ShapedType::kDynamic)));
    return cast(type, result);
  }

  func::FuncOp build(const Convention &convention) {
    auto wrapper = func::FuncOp::create(callee.getLoc(), callee.getName(),
                                        builder.getFunctionType({}, {}));
    Block &body = *wrapper.addEntryBlock();
    builder.setInsertionPointToStart(&body);
    SmallVector<Value> operands, results;
    for (const Port &port : convention.arguments)
      passArgument(port, convention.hasBarePointers, body, operands);
    auto call = LLVM::CallOp::create(builder, callee, operands);
    for (size_t index = 0; index < convention.results.size(); ++index)
      results.push_back(takeResult(convention, index, call.getResult()));
    func::ReturnOp::create(builder, results);
    wrapper.setType(builder.getFunctionType(body.getArgumentTypes(),
                                            ValueRange(results).getTypes()));
    return wrapper;
  }

  const Kernel &original;
  LLVM::LLVMFuncOp callee;
  LLVMTypeConverter converter;
  ImplicitLocOpBuilder builder;
  /// Whether the original itself reads a buffer as one of another type.
  bool viewsBytes =
      original.module->op()
          .walk([](memref::ViewOp) { return WalkResult::interrupt(); })
          .wasInterrupted();
};

} // namespace

llvm::Expected<Kernel> findAgain(const Kernel &original,
                                 std::shared_ptr<const Module> transformed) {
  auto function =
      transformed->op().lookupSymbol<FunctionOpInterface>(original.top);
  for (const Module::Unread &unread : transformed->unread())
    if (unread.name == original.top)
      return refuse(unread.cause.location, unread.cause.message);
  if (!function || function.isExternal())
    return refuse({transformed->name().str()}, "there is no function @" +
                                                   original.top +
                                                   " after the transformation");
  if (!isa<LLVM::LLVMFuncOp>(function))
    return findKernel(std::move(transformed), original.top);

  std::shared_ptr<Module> copy = transformed->clone();
  copy->op().getContext()->loadDialect<func::FuncDialect>();
  SymbolTable symbols(copy->op());
  auto callee = symbols.lookup<LLVM::LLVMFuncOp>(original.top);
  func::FuncOp wrapper;
  for (unsigned indexWidth : {64, 32})
    if (!wrapper)
      wrapper = Wrapper(original, callee, indexWidth).build();
  if (!wrapper)
    return refuse(locate(function),
                  "cannot match the ports of @" + original.top +
                      " with those of the llvm.func, either as memref "
                      "descriptors or as bare pointers");
  return findKernel(copy, symbols.insert(wrapper));
}

} // namespace bittrue
