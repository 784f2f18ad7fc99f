// Buffers: allocation, globals, loads, stores and copies.
#include "ir/dialect/AlloDialect.h"
#include "sim/csim/emit/Emitter.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;

namespace bittrue::emit {
namespace {

/// Past this, a list of constructor calls is too slow to compile.
constexpr int64_t longestList = 256, longestConstructed = 1 << 16;

std::string list(ArrayRef<std::string> items) {
  constexpr size_t perLine = 8;
  if (items.size() <= perLine)
    return "{" + commas(items) + "}";
  std::string text = "{";
  for (size_t at = 0; at < items.size(); at += perLine)
    text += "\n    " + commas(items.drop_front(at).take_front(perLine)) + ",";
  return text + "\n}";
}

/// As a string, which a compiler reads far faster than a list: the bits of each
/// number in hex.
void appendDigits(DenseElementsAttr values, unsigned width, std::string &text) {
  constexpr size_t perLine = 1024;
  text += "\n    \"";
  size_t start = text.size();
  auto append = [&](const APInt &bits) {
    if (text.size() - start >= perLine)
      start = (text += "\"\n    \"").size();
    for (unsigned low = llvm::alignTo(width, 4); low;) {
      low -= 4;
      text += llvm::hexdigit(bits.getRawData()[low / 64] >> low % 64 & 15);
    }
  };
  if (isa<FloatType>(values.getElementType()))
    for (const APFloat &value : values.getValues<APFloat>())
      append(value.bitcastToAPInt());
  else
    llvm::for_each(values.getValues<APInt>(), append);
  text += '"';
}

/// What follows the declarator of a global with these values.
std::string initializer(Emitter &out, memref::GlobalOp global,
                        DenseElementsAttr values, StringRef name) {
  bool isUnsigned = out.buffers.isUnsignedGlobal(global);
  ElementType type = out.element(global.getType(), isUnsigned);
  std::string cells =
      spell("reinterpret_cast<$0 *>($1), $2",
            out.elementName(global.getType(), isUnsigned), name, values.size());
  if (values.isSplat() && values.size() > 1)
    return spell(";\nstatic bool $0 = csim::fill<$1>($2, $3);\n",
                 out.freshGlobal(name.str() + "_filled"),
                 out.elementName(global.getType(), isUnsigned), cells,
                 literal(out, type, values.getSplatValue<Attribute>()));
  Texts items;
  if (values.size() <= longestList) {
    for (Attribute value : values.getValues<Attribute>())
      items.push_back(literal(out, type, value));
    return " = " + list(items) + ";\n";
  }
  std::string text =
      spell(";\nstatic bool $0 = csim::load<$1>($2,",
            out.freshGlobal(name.str() + "_loaded"), type.width, cells);
  appendDigits(values, type.width, text);
  return std::move(text) + ");\n";
}

void copy(Emitter &out, Value from, Value to) {
  out.forEach(out.sizes(to), [&](const Texts &indices) {
    out.line("$0 = $1;", out.cell(to, indices), out.cell(from, indices));
  });
}

void emitClone(Emitter &out, bufferization::CloneOp op) {
  Value from = op.getInput(), to = op.getOutput();
  out.define(to, spell("csim::allocate<$0>($1)", out.elementName(to),
                       commas(out.sizes(from))));
  copy(out, from, to);
}

void emitRealloc(Emitter &out, memref::ReallocOp op) {
  Value from = op.getSource(), to = op.getResult();
  Value size = op.getDynamicResultSize();
  out.allocate(to, size ? ValueRange(size) : ValueRange());
  out.forEach(spell("csim::min($0, $1)", out.sizes(from)[0], out.sizes(to)[0]),
              [&](const Texts &index) {
                out.line("$0 = $1;", out.cell(to, index),
                         out.cell(from, index));
              });
}

void emitDealloc(Emitter &out, memref::DeallocOp op) {
  if (!out.buffers.isArray(op.getMemref()))
    out.line("csim::host::release($0.base);", out.name(op.getMemref()));
}

template <typename Access>
std::string cellOf(Emitter &out, Access op) {
  return out.cell(op.getMemref(), out.names(op.getIndices()));
}

void emitAtomic(Emitter &out, memref::AtomicRMWOp op) {
  out.define(op.getResult(), cellOf(out, op));
  out.line("$0 = $1;", cellOf(out, op),
           reduction(out, stringifyEnum(op.getKind()), op.getResult(),
                     op.getValue()));
}

} // namespace

std::string globalDefinition(Emitter &out, Operation *op, StringRef name) {
  if (auto streams = dyn_cast<allo::StreamGlobalOp>(op))
    return spell("static $0 $1$2;\n",
                 out.type(streams.getElementType(), /*isUnsigned=*/false), name,
                 extents(streams.getShape()));
  auto global = dyn_cast<memref::GlobalOp>(op);
  if (!global)
    return "";
  std::string element =
      out.elementName(global.getType(), out.buffers.isUnsignedGlobal(global));
  std::string shape = extents(global.getType().getShape());
  std::string declarator = spell("static $0 $1$2", element, name, shape);
  // Clang would keep a value for each cell that a constructor makes.
  if (global.getType().getNumElements() > longestConstructed)
    declarator =
        spell("alignas($0) static char $3[sizeof($0$2)];\n"
              "static auto &$1 = reinterpret_cast<$0 (&)$2>($3)",
              element, name, shape, out.freshGlobal(name.str() + "_bytes"));
  if (global.isUninitialized())
    return declarator + ";\n";
  auto values =
      dyn_cast_or_null<DenseElementsAttr>(global.getInitialValueAttr());
  if (!values || !isArrayType(global.getType())) {
    out.fail("needs the global '" + global.getSymName() +
             "' to be a plain array with `dense` values");
    return "";
  }
  return declarator + initializer(out, global, values, name);
}

void addMemoryOps(OpTable &table) {
  table.add(+[](Emitter &out, memref::AllocOp op) {
    out.allocate(op.getResult(), op.getDynamicSizes());
  });
  table.add(+[](Emitter &out, memref::AllocaOp op) {
    out.allocate(op.getResult(), op.getDynamicSizes());
  });
  table.add(+[](Emitter &out, memref::LoadOp op) {
    out.define(op.getResult(), cellOf(out, op));
  });
  table.add(+[](Emitter &out, memref::StoreOp op) {
    out.line("$0 = $1;", cellOf(out, op), out.name(op.getValue()));
  });
  table.add(+[](Emitter &out, memref::CopyOp op) {
    copy(out, op.getSource(), op.getTarget());
  });
  table.add(emitClone);
  table.add(emitRealloc);
  table.add(emitDealloc);
  table.add(emitAtomic);
  table.ignore({"memref.global", "memref.get_global", "memref.prefetch"});
}

} // namespace bittrue::emit
