#include "sim/csim/emit/Emitter.h"

#include "ir/Types.h"
#include "ir/dialect/AlloDialect.h"
#include "sim/csim/runtime/abi.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;

namespace bittrue::emit {
namespace {

/// The user's name for a value, where the IR has one.
StringRef userName(Value value) {
  if (Operation *op = value.getDefiningOp()) {
    auto name = op->getAttrOfType<StringAttr>("name");
    return name ? name.getValue() : "";
  }
  if (isa<MemRefType>(value.getType()))
    for (Operation *user : value.getUsers())
      for (StringRef key : {"from", "to"})
        if (auto name = user->getAttrOfType<StringAttr>(key))
          return name.getValue();
  return "";
}

} // namespace

std::string subscripts(ArrayRef<std::string> indices) {
  return indices.empty() ? "[0]" : "[" + llvm::join(indices, "][") + "]";
}

std::string extents(ArrayRef<int64_t> shape) {
  Texts sizes = llvm::map_to_vector<4>(shape, llvm::itostr);
  return sizes.empty() ? "[1]" : subscripts(sizes);
}

Emitter::Emitter(ArrayRef<func::FuncOp> functions, SymbolTable &symbols)
    : signedness(cast<ModuleOp>(symbols.getOp())), symbols(symbols),
      buffers(functions, signedness, symbols), functions(functions) {}

llvm::Expected<EmittedKernel> Emitter::emit() {
  // Symbols are named first, so that no local can hide one.
  for (func::FuncOp function : functions)
    symbol(function.getSymName());
  for (func::FuncOp function : functions)
    function.getBody().walk([&](Operation *op) {
      current = op;
      if (op->hasTrait<allo::ScheduleOp>())
        return;
      op->getAttrDictionary().walk([&](FlatSymbolRefAttr reference) {
        if (symbols.lookup(reference.getValue()))
          symbol(reference.getValue());
      });
    });
  for (func::FuncOp function : llvm::reverse(functions))
    emitFunction(function);
  if (failure)
    return unsupported(failure->first, "C-sim " + failure->second);
  kernel.top = symbol(func::FuncOp(functions.front()).getSymName());
  kernel.body.insert(0, declarations.empty() ? "" : declarations + "\n");
  return std::move(kernel);
}

void Emitter::emitFunction(func::FuncOp function) {
  current = function;
  locals = Names(&globals);
  frame = {};
  std::string head = functionHead(*this, function);
  if (functions.size() > 1)
    declarations += head + ";\n";
  open(head);
  emitFunctionBody(*this, function);
  close();
  kernel.body += "\n";
}

//===--- Text -------------------------------------------------------------===//

void Emitter::write(StringRef text) {
  kernel.body.append(2 * depth, ' ');
  kernel.body += text;
  if (unsigned number = locate(current).line)
    kernel.body += " // L" + std::to_string(number);
  kernel.body += '\n';
}

void Emitter::open(StringRef head) {
  write(head.empty() ? "{" : head.str() + " {");
  ++depth;
}

void Emitter::close(StringRef tail) {
  kernel.body.append(2 * --depth, ' ');
  kernel.body += "}" + tail.str() + "\n";
}

void Emitter::reopen(StringRef head) {
  close(" " + head.str() + " {");
  ++depth;
}

void Emitter::forEach(ArrayRef<std::string> sizes,
                      function_ref<void(const Texts &)> body) {
  Texts indices;
  for (const std::string &size : sizes) {
    indices.push_back(fresh("i"));
    open(spell("for (int64_t $0 = 0; $0 < $1; ++$0)", indices.back(), size));
  }
  body(indices);
  for (size_t loop = 0; loop < sizes.size(); ++loop)
    close();
}

void Emitter::fail(const Twine &why) {
  if (!failure)
    failure = {locate(current), why.str()};
}

//===--- Ops --------------------------------------------------------------===//

void Emitter::emitOp(Operation *op) {
  Operation *outer = std::exchange(current, op);
  awaitCalls(*this, op);
  if (const OpTable::Handler *handler = OpTable::get().find(op->getName()))
    (*handler)(*this, op);
  else
    fail("does not support '" + op->getName().getStringRef() + "'");
  current = outer;
}

ValueRange Emitter::emitBody(Block &block) {
  // Clang compiles a function in time that grows faster than its length.
  constexpr size_t longestRun = 1024, partLength = 256;
  auto ops =
      llvm::to_vector(llvm::make_pointer_range(block.without_terminator()));
  bool splits = ops.size() > longestRun && frame.dataflow.empty();
  for (ArrayRef<Operation *> rest = ops; !rest.empty();) {
    ArrayRef<Operation *> part =
        rest.take_front(splits ? partLength : 0).take_while([](Operation *op) {
          return llvm::all_of(op->getResultTypes(), allo::bitWidthOf);
        });
    if (part.size() < partLength / 8) {
      emitOp(rest.consume_front());
      continue;
    }
    emitApart(part);
    rest = rest.drop_front(part.size());
  }
  return block.getTerminator()->getOperands();
}

void Emitter::emitApart(ArrayRef<Operation *> ops) {
  Block *block = ops.front()->getBlock();
  auto isLater = [&](Operation *user) {
    Operation *ancestor = block->findAncestorOpInBlock(*user);
    return !ancestor || ops.back()->isBeforeInBlock(ancestor);
  };
  for (Operation *op : ops)
    for (Value result : op->getResults())
      if (llvm::any_of(result.getUsers(), isLater))
        declare(result);
  open("[&]() __attribute__((noinline))");
  for (Operation *op : ops)
    emitOp(op);
  close("();");
}

void Emitter::emitRegion(Region &region,
                         function_ref<void(Operation *)> leave) {
  // No jump may pass a definition, so each block is a scope, and what others
  // use of it is declared ahead of them all.
  bool hasJumps = !region.hasOneBlock();
  for (Block &block : region) {
    if (!block.isEntryBlock())
      declare(block.getArguments());
    for (Operation &op : block)
      for (Value result : op.getResults())
        if (isUsedInOtherBlocks(result) && !buffers.isArray(result) &&
            !op.hasTrait<allo::ScheduleOp>())
          declare(result);
  }
  for (Block &block : region) {
    if (hasJumps)
      open(block.isEntryBlock() ? "" : label(&block) + ":");
    emitBody(block);
    Operation *terminator = block.getTerminator();
    Operation *outer = std::exchange(current, terminator);
    emitOp(terminator);
    if (terminator->getNumSuccessors() == 0)
      leave(terminator);
    current = outer;
    if (hasJumps)
      close();
  }
}

std::string Emitter::label(Block *block) {
  std::string &name = labels[block];
  return name.empty() ? name = fresh("block") : name;
}

//===--- Values -----------------------------------------------------------===//

std::string Emitter::claim(Names &scope, StringRef wish) {
  return kernel.names.emplace_back(scope.claim(wish));
}

std::string Emitter::nameAs(Value value, StringRef wish) {
  std::string &name = valueNames[value];
  if (name.empty())
    name = wish.empty() ? fresh("v") : claim(locals, wish);
  return name;
}

std::string Emitter::name(Value value) {
  if (auto global = value.getDefiningOp<memref::GetGlobalOp>())
    return symbol(global.getName());
  auto known = valueNames.find(value);
  return known != valueNames.end() ? known->second
                                   : nameAs(value, userName(value));
}

std::string Emitter::mixed(OpFoldResult value) {
  std::optional<int64_t> constant = getConstantIntValue(value);
  return constant ? literal(*constant) : name(cast<Value>(value));
}

Texts Emitter::names(ValueRange values) {
  return llvm::map_to_vector<4>(values,
                                [&](Value value) { return name(value); });
}

std::string Emitter::symbol(StringRef name) {
  auto [entry, isNew] = symbolNames.try_emplace(name);
  if (!isNew)
    return entry->second;
  std::string chosen = entry->second = claim(globals, name);
  Operation *op = symbols.lookup(name);
  if (!isa<func::FuncOp>(op))
    declarations += globalDefinition(*this, op, chosen);
  if (auto global = dyn_cast<memref::GlobalOp>(op);
      global && global.isPublic() && !global.getConstant())
    kernel.globals.emplace_back(name, chosen);
  return chosen;
}

ElementType Emitter::element(Type type, bool isUnsigned) {
  std::optional<ElementType> found = elementTypeOf(type);
  auto memref = dyn_cast<MemRefType>(type);
  if (!found || isa<VectorType, TensorType>(type) ||
      (memref && memref.getRank() > csim::maxRank)) {
    std::string text;
    llvm::raw_string_ostream(text) << type;
    fail("does not support the type " + text +
         (memref && memref.getRank() > csim::maxRank
              ? ", past its limit of " + std::to_string(csim::maxRank) + " axes"
              : ""));
    return ElementType::integer(1, false);
  }
  kernel.width = std::max(kernel.width, found->width);
  if (auto stream = dyn_cast<allo::StreamType>(type))
    type = stream.getBaseType();
  if (isUnsigned && getElementTypeOrSelf(type).isSignlessInteger())
    found->isSigned = false;
  return *found;
}

std::string Emitter::elementName(Type type, bool isUnsigned) {
  std::string name = typeName(element(type, isUnsigned));
  return getElementTypeOrSelf(type).isIndex() ? "int64_t" : name;
}

std::string Emitter::type(Type type, bool isUnsigned) {
  std::string name = elementName(type, isUnsigned);
  if (auto stream = dyn_cast<allo::StreamType>(type)) {
    // An array goes through element by element.
    auto array = dyn_cast<ShapedType>(stream.getBaseType());
    return spell("csim::Stream<$0, $1>", name,
                 stream.getDepth() * (array ? array.getNumElements() : 1));
  }
  return isa<BaseMemRefType>(type) ? spell("csim::View<$0>", name) : name;
}

ElementType Emitter::element(Value value) {
  return element(value.getType(), buffers.isUnsigned(value));
}

std::string Emitter::elementName(Value value) {
  return elementName(value.getType(), buffers.isUnsigned(value));
}

std::string Emitter::type(Value value) {
  return type(value.getType(), buffers.isUnsigned(value));
}

std::string Emitter::as(Value value, bool isSigned) {
  ElementType own = element(value);
  if (own.isSigned == isSigned)
    return name(value);
  own.isSigned = isSigned;
  return spell("$0($1)", value.getType().isIndex() ? "uint64_t" : typeName(own),
               name(value));
}

std::string Emitter::read(Value value, Reading opcode) {
  if (opcode == Reading::Either || !signedness.isPlain())
    return name(value);
  return as(value, opcode == Reading::Signed);
}

std::string Emitter::readWide(Value value, Reading opcode) {
  if (!value.getType().isIndex())
    return read(value, opcode);
  bool isUnsigned = opcode == Reading::Unsigned && signedness.isPlain();
  return spell(isUnsigned ? "ap_uint<64>($0)" : "ap_int<64>($0)", name(value));
}

std::string Emitter::real(Value value) {
  return spell(element(value).width == 16 ? "float($0)" : "$0", name(value));
}

std::string Emitter::convert(Value from, Value to) {
  if (isa<BaseMemRefType>(from.getType()))
    return view(from);
  std::string target = type(to);
  return type(from) == target ? name(from)
                              : spell("$0($1)", target, name(from));
}

void Emitter::define(Value value, StringRef expression) {
  if (declared.contains(value))
    line("$0 = $1;", name(value), expression);
  else
    line("$0 $1 = $2;", type(value), name(value), expression);
}

void Emitter::declare(ValueRange values) {
  for (Value value : values)
    if (declared.insert(value).second)
      line("$0 $1 = {};", type(value), name(value));
}

void Emitter::defineAll(ValueRange to, ValueRange from) {
  for (auto [target, source] : llvm::zip(to, from))
    define(target, convert(source, target));
}

void Emitter::assign(ValueRange to, ValueRange from) {
  Texts sources;
  llvm::DenseSet<Value> earlier;
  for (auto [target, source] : llvm::zip(to, from)) {
    sources.push_back(convert(source, target));
    if (earlier.contains(source)) {
      std::string saved = fresh("saved");
      line("$0 $1 = $2;", type(target), saved, sources.back());
      sources.back() = saved;
    }
    earlier.insert(target);
  }
  for (auto [target, source] : llvm::zip(to, sources))
    if (name(target) != source)
      line("$0 = $1;", name(target), source);
}

//===--- Buffers ----------------------------------------------------------===//

void Emitter::allocate(Value buffer, ValueRange dynamicSizes) {
  ArrayRef<int64_t> shape = cast<MemRefType>(buffer.getType()).getShape();
  if (buffers.isArray(buffer)) {
    if (!llvm::is_contained(frame.results, name(buffer)))
      line("$0 $1$2 = {};", elementName(buffer), name(buffer), extents(shape));
    return;
  }
  Texts all;
  auto dynamic = dynamicSizes.begin();
  for (int64_t size : shape)
    all.push_back(ShapedType::isDynamic(size) ? name(*dynamic++)
                                              : literal(size));
  define(buffer,
         spell("csim::allocate<$0>($1)", elementName(buffer), commas(all)));
}

std::string Emitter::cell(Value buffer, ArrayRef<std::string> indices) {
  return buffers.isArray(buffer)
             ? name(buffer) + subscripts(indices)
             : spell("$0.at($1)", name(buffer), commas(indices));
}

Texts Emitter::sizes(Value buffer) {
  Texts all;
  auto type = dyn_cast<MemRefType>(buffer.getType());
  if (!type) {
    fail("needs a ranked memref here");
    return all;
  }
  for (auto [axis, size] : llvm::enumerate(type.getShape()))
    all.push_back(ShapedType::isDynamic(size)
                      ? spell("$0.sizes[$1]", name(buffer), axis)
                      : literal(size));
  return all;
}

std::string Emitter::view(Value buffer) {
  if (!buffers.isArray(buffer))
    return name(buffer);
  Texts arguments = sizes(buffer);
  arguments.insert(arguments.begin(), name(buffer));
  return spell("csim::view<$0>($1)", elementName(buffer), commas(arguments));
}

} // namespace bittrue::emit
