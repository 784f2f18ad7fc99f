// The globals of `llvm`, whose first contents are worked out while compiling.
#include "interp/compile/Aggregates.h"
#include "interp/machine/Objects.h"
#include "interp/rules/llvm/Llvm.h"
#include "ir/Types.h"
#include "support/Limits.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

using namespace mlir;

namespace bittrue::interp {
namespace {

std::optional<size_t> indexOfGlobal(Compiler &c, Operation *user,
                                    StringRef name);

/// Lays constants out in bytes, which begin as zeros.
class Image {
public:
  Image(Compiler &c, MutableArrayRef<uint8_t> bytes) : c(c), bytes(bytes) {}

  /// Each says whether it could.
  bool put(Attribute value, Type type, uint64_t offset) {
    if (auto text = dyn_cast<StringAttr>(value))
      return put(arrayRefFromStringRef(text.getValue()), offset);
    if (auto integer = dyn_cast<IntegerAttr>(value))
      return put(integer.getValue().sextOrTrunc(elementTypeOf(type)->width),
                 offset);
    if (auto real = dyn_cast<FloatAttr>(value))
      return put(real.getValue().bitcastToAPInt(), offset);
    if (auto list = dyn_cast<ArrayAttr>(value))
      return llvm::all_of(llvm::enumerate(list), [&](auto each) {
        Member member = memberAt(type, static_cast<int64_t>(each.index()));
        return put(each.value(), member.type, offset + member.offset);
      });
    auto dense = dyn_cast<DenseIntOrFPElementsAttr>(value);
    if (!dense)
      return isa<LLVM::ZeroAttr, LLVM::UndefAttr>(value);
    // Rows of vectors would be packed or padded.
    Tensor cells = *readElements(dense, *elementTypeOf(dense.getType()));
    return cells.bytes().size() == bytesInMemory(type) &&
           put(cells.bytes(), offset);
  }

  bool put(Value value, uint64_t offset) {
    SmallVector<LLVM::InsertValueOp> inserts;
    for (; auto insert = value.getDefiningOp<LLVM::InsertValueOp>();
         value = insert.getContainer())
      inserts.push_back(insert);
    return putWhole(value, offset) &&
           llvm::all_of(llvm::reverse(inserts), [&](LLVM::InsertValueOp op) {
             return put(op.getValue(),
                        offset +
                            memberAt(op.getType(), op.getPosition()).offset);
           });
  }

private:
  bool putWhole(Value value, uint64_t offset) {
    Operation *op = value.getDefiningOp();
    if (auto constant = dyn_cast<LLVM::ConstantOp>(op))
      return put(constant.getValue(), value.getType(), offset);
    if (auto address = dyn_cast<LLVM::AddressOfOp>(op)) {
      // A table of functions is of no use, since no call goes through one.
      if (c.unit.symbols.lookup<LLVM::LLVMFuncOp>(address.getGlobalName()))
        return put(APInt(64, 1), offset);
      auto index = indexOfGlobal(c, op, address.getGlobalName());
      return index &&
             put(APInt(64, (firstObject + *index) * objectSpacing), offset);
    }
    std::ranges::fill(bytes.slice(offset, *bytesInMemory(value.getType())), 0);
    return isa<LLVM::ZeroOp, LLVM::UndefOp, LLVM::PoisonOp>(op);
  }
  bool put(const APInt &bits, uint64_t offset) {
    return put(ArrayRef(reinterpret_cast<const uint8_t *>(bits.getRawData()),
                        llvm::divideCeil(bits.getBitWidth(), 8)),
               offset);
  }
  bool put(ArrayRef<uint8_t> part, uint64_t offset) {
    if (offset + part.size() > bytes.size())
      return false;
    llvm::copy(part, bytes.begin() + offset);
    return true;
  }

  Compiler &c;
  MutableArrayRef<uint8_t> bytes;
};

/// The type of all its numbers, if they have one; else null.
Type soleNumberIn(Type type) {
  if (auto array = dyn_cast<LLVM::LLVMArrayType>(type))
    return soleNumberIn(array.getElementType());
  auto record = dyn_cast<LLVM::LLVMStructType>(type);
  if (!record)
    return type.isIntOrFloat() && elementTypeOf(type) ? type : Type();
  auto members = llvm::map_to_vector(record.getBody(), soleNumberIn);
  return !members.empty() && llvm::all_equal(members) ? members.front()
                                                      : Type();
}

/// What holds numbers of one type has those for cells, and all else has bytes.
Tensor cellsFor(Type type, uint64_t bytes) {
  Type number = soleNumberIn(type);
  ElementType cell =
      number ? *elementTypeOf(number) : ElementType::integer(8, false);
  return {cell, static_cast<int64_t>(bytes / storageBytes(cell.width))};
}

std::optional<size_t> indexOfGlobal(Compiler &c, Operation *user,
                                    StringRef name) {
  auto global = c.unit.symbols.lookup<LLVM::GlobalOp>(name);
  if (auto known = c.unit.indices.find(global);
      global && known != c.unit.indices.end())
    return known->second;
  std::optional<uint64_t> bytes =
      global ? bytesInMemory(global.getType()) : std::nullopt;
  if (!bytes || *bytes > limits::memoryBytes ||
      (!global.getValueOrNull() && !global.getInitializerBlock())) {
    c.unit.reject(user, "@" + name + " is no global with known contents");
    return std::nullopt;
  }
  std::vector<Global> &globals = c.unit.program.globals;
  size_t index = c.unit.indices[global] = globals.size();
  bool isShown = global.getLinkage() == LLVM::Linkage::External &&
                 global.isPublic() && !global.getConstant();
  globals.push_back({{}, global.getConstant(), isShown ? name.str() : ""});

  Tensor contents = cellsFor(global.getType(), *bytes);
  Image image(c, contents.bytes());
  Block *block = global.getInitializerBlock();
  Value made = block ? block->getTerminator()->getOperand(0) : Value();
  if (made ? !image.put(made, 0)
           : !image.put(global.getValueOrNull(), global.getType(), 0))
    c.unit.reject(global, "the contents of @" + name + " cannot be read");
  if (made && made.getDefiningOp<LLVM::UndefOp>())
    for (size_t cell = 0; cell < contents.size(); ++cell)
      contents.markUnwritten(cell);
  globals[index].contents = std::move(contents);
  return index;
}

} // namespace

void addLlvmGlobalRules(Rules &rules) {
  rules.add<LLVM::AddressOfOp>([](Compiler &c, LLVM::AddressOfOp op) {
    if (auto index = indexOfGlobal(c, op, op.getGlobalName()))
      c.defineParts(op, globalPointer(c.builder, *index).parts());
  });
}

} // namespace bittrue::interp
