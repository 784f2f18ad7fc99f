// Each rule is given the token that it is listed under, and shows the old form.
#include "ir/upgrade/Syntax.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

using llvm::StringRef;

namespace bittrue::upgrade {
namespace {

struct TypeSpan {
  size_t first;
  size_t last;
};

/// The type after the next `separator`.
std::optional<TypeSpan> typeAfter(const Editor &tokens, size_t from,
                                  StringRef separator) {
  std::optional<size_t> found = tokens.find(from, separator);
  if (!found)
    return std::nullopt;
  return TypeSpan{*found + 1, tokens.typeEnd(*found + 1)};
}

/// The first parameter of a type: `4xf32` of `memref<4xf32, 1>`.
std::string firstParameter(const Editor &tokens, TypeSpan type) {
  size_t end = tokens.find(type.first + 2, ",").value_or(type.last);
  return tokens.text(type.first + 2, end - 1);
}

std::string tensorLike(const Editor &tokens, TypeSpan memref) {
  return "tensor<" + firstParameter(tokens, memref) + ">";
}

//===--- Types and attributes ---------------------------------------------===//

/// `!name = type i32`
void typeAlias(Editor &tokens, size_t at) {
  if (tokens[at - 1] == "=" && tokens[at - 2].starts_with("!"))
    tokens.replace(at, "");
}

/// `memref<4xf32, offset: 2, strides: [1]>`
void stridedLayout(Editor &tokens, size_t at) {
  std::optional<size_t> strides = tokens.find(at, "strides");
  if (tokens[at - 1] != "," || tokens[at + 1] != ":" || !strides ||
      tokens[*strides + 1] != ":")
    return;
  size_t last = tokens.closer(*strides + 2);
  tokens.replace(at, last,
                 "strided<" + tokens.text(*strides + 2, last) + ", " +
                     tokens.text(at, *strides - 2) + ">");
}

/// `operand_segment_sizes = dense<[1, 0]> : vector<2xi32>`
void segmentSizes(Editor &tokens, size_t at) {
  size_t last = tokens.typeEnd(at + 6);
  unsigned count = 0;
  constexpr unsigned mostSegments = 16;
  if (tokens[at + 2] != "dense" || tokens[at + 6] != "vector" ||
      tokens[at + 8].getAsInteger(10, count) || count > mostSegments)
    return;
  std::string elements = tokens.text(at + 3, at + 4);
  StringRef sizes = StringRef(elements).trim("<[]> ");
  std::vector<StringRef> copies(sizes.contains(',') ? 1 : count, sizes);
  tokens.replace(at + 2, last, "array<i32: " + llvm::join(copies, ", ") + ">");
}

//===--- Typed pointers ---------------------------------------------------===//

bool isTypedPointer(const Editor &tokens, size_t at) {
  return (tokens[at] == "!llvm.ptr" || tokens[at] == "ptr") &&
         tokens[at + 1] == "<" && !tokens[at + 2].empty() &&
         !llvm::isDigit(tokens[at + 2].front());
}

/// What a typed pointer points to, spelled to stand on its own.
std::string pointee(const Editor &tokens, size_t at) {
  bool isShorthand = llvm::is_contained<StringRef>(
      {"ptr", "array", "struct", "func"}, tokens[at + 2]);
  return (isShorthand ? "!llvm." : "") +
         tokens.text(at + 2, tokens.typeEnd(at + 2));
}

/// `!llvm.ptr<i8>` and `!llvm.ptr<i8, 3>`
void typedPointer(Editor &tokens, size_t at) {
  if (!isTypedPointer(tokens, at))
    return;
  size_t last = tokens.closer(at + 1);
  bool hasSpace = tokens[last - 2] == ",";
  tokens.replace(at + 1, last,
                 hasSpace ? ("<" + tokens[last - 1] + ">").str() : "");
}

/// `llvm.load %p : !llvm.ptr<f32>`
void pointerLoad(Editor &tokens, size_t at) {
  std::optional<TypeSpan> type = typeAfter(tokens, at, ":");
  if (type && isTypedPointer(tokens, type->first))
    tokens.append(type->first, type->last,
                  " -> " + pointee(tokens, type->first));
}

/// `llvm.store %x, %p : !llvm.ptr<f32>`
void pointerStore(Editor &tokens, size_t at) {
  std::optional<TypeSpan> type = typeAfter(tokens, at, ":");
  if (type && isTypedPointer(tokens, type->first))
    tokens.append(type->first - 1, type->first - 1,
                  " " + pointee(tokens, type->first) + ",");
}

/// `llvm.getelementptr %p[%i] : (!llvm.ptr<f32>, i64) -> !llvm.ptr<f32>`
void pointerOffset(Editor &tokens, size_t at) {
  std::optional<TypeSpan> operands = typeAfter(tokens, at, ":");
  std::optional<TypeSpan> result = typeAfter(tokens, at, "->");
  if (operands && result && isTypedPointer(tokens, operands->first + 1))
    tokens.append(result->first, result->last,
                  ", " + pointee(tokens, operands->first + 1));
}

//===--- linalg -----------------------------------------------------------===//

/// `linalg.fill(%x, %m) : f32, memref<4xf32>`
void fill(Editor &tokens, size_t at) {
  std::optional<size_t> comma = tokens.find(at + 2, ",");
  std::optional<TypeSpan> value = typeAfter(tokens, at, ":");
  if (tokens[at + 1] != "(" || !comma || !value)
    return;
  size_t close = tokens.closer(at + 1);
  size_t last = tokens.typeEnd(value->last + 2);
  tokens.replace(at + 1, last,
                 tokens.text(close + 1, value->first - 2) + " ins(" +
                     tokens.text(at + 2, *comma - 1) + " : " +
                     tokens.text(value->first, value->last) + ") outs(" +
                     tokens.text(*comma + 1, close - 1) + " : " +
                     tokens.text(value->last + 2, last) + ")");
}

/// `linalg.init_tensor [4, %n] : tensor<4x?xf32>`
void initTensor(Editor &tokens, size_t at) {
  size_t last = tokens.closer(at + 1);
  std::vector<StringRef> dynamicSizes;
  for (size_t size = at + 2; size < last; size = tokens.closer(size) + 1)
    if (tokens[size].starts_with("%"))
      dynamicSizes.push_back(tokens[size]);
  tokens.replace(at, last,
                 "tensor.empty(" + llvm::join(dynamicSizes, ", ") + ")");
}

/// `linalg.matmul_transpose_a`, `linalg.batch_matmul_transpose_b` and so on
void transposedMatmul(Editor &tokens, size_t at) {
  auto [name, operand] = tokens[at].split("_transpose_");
  std::string batch = name.contains("batch") ? "b, " : "";
  auto map = [&](const char *indices) {
    return "affine_map<(" + batch + "m, n, k) -> (" + batch + indices + ")>";
  };
  tokens.replace(at, name + " indexing_maps = [" +
                         map(operand == "a" ? "k, m" : "m, k") + ", " +
                         map(operand == "b" ? "n, k" : "k, n") + ", " +
                         map("m, n") + "]");
}

/// `linalg.elemwise_unary {fun = #linalg.unary_fn<exp>}`, and the binary one
void elementwise(Editor &tokens, size_t at) {
  StringRef function = tokens[at].ends_with("unary") ? "exp" : "add";
  if (tokens[at + 1] == "{")
    if (std::optional<size_t> key = tokens.find(at + 2, "fun"))
      function = tokens[*key + 4];
  function.consume_back("_signed");
  tokens.replace(at, "linalg." + function);
}

//===--- Buffers and tensors ----------------------------------------------===//

/// The memref type that ends an op, unless today's `to` follows it.
std::optional<TypeSpan> soleMemRef(const Editor &tokens, size_t at) {
  std::optional<TypeSpan> type = typeAfter(tokens, at, ":");
  if (!type || tokens[type->first] != "memref" ||
      tokens[type->last + 1] == "to")
    return std::nullopt;
  return type;
}

/// `bufferization.to_memref %t : memref<4xf32>`
void toMemRef(Editor &tokens, size_t at) {
  if (std::optional<TypeSpan> type = soleMemRef(tokens, at))
    tokens.replace(type->first, tensorLike(tokens, *type) + " to memref");
}

/// `bufferization.to_tensor %m : memref<4xf32>`
void toTensor(Editor &tokens, size_t at) {
  if (std::optional<TypeSpan> type = soleMemRef(tokens, at))
    tokens.append(type->last, type->last, " to " + tensorLike(tokens, *type));
}

/// `memref.tensor_store %t, %m : memref<4xf32>`
void tensorStore(Editor &tokens, size_t at) {
  std::optional<size_t> comma = tokens.find(at, ",");
  std::optional<TypeSpan> type = soleMemRef(tokens, at);
  if (!comma || !type)
    return;
  tokens.replace(at, "bufferization.materialize_in_destination");
  tokens.replace(*comma, " in writable ");
  tokens.replace(type->first, "(" + tensorLike(tokens, *type) + ", memref");
  tokens.append(type->last, type->last, ") -> ()");
}

/// `memref.expand_shape %m [[0, 1]] : memref<4xf32> into memref<2x2xf32>`
void expandShape(Editor &tokens, size_t at) {
  std::optional<size_t> groups = tokens.find(at, "[");
  std::optional<TypeSpan> result = typeAfter(tokens, at, "into");
  if (!groups || !result)
    return;
  size_t last = tokens.closer(*groups);
  if (tokens[last + 1] == "output_shape")
    return;
  std::string shaped = firstParameter(tokens, *result);
  std::vector<StringRef> sizes;
  for (StringRef size : llvm::split(shaped, 'x')) {
    if (size.empty() || !llvm::isDigit(size.front()))
      break;
    sizes.push_back(size);
  }
  tokens.append(last, last, " output_shape [" + llvm::join(sizes, ", ") + "]");
}

/// `scf.reduce(%x) : f32 {`
void reduce(Editor &tokens, size_t at) {
  size_t close = tokens.closer(at + 1);
  if (tokens[at + 1] != "(" || tokens[close + 1] != ":")
    return;
  tokens.replace(close, "");
  tokens.append(close + 2, tokens.typeEnd(close + 2), ")");
}

} // namespace

void upgradeSyntax(Editor &tokens, size_t index) {
  static const llvm::StringMap<void (*)(Editor &, size_t)> rules = {
      {"type", typeAlias},
      {"offset", stridedLayout},
      {"operand_segment_sizes", segmentSizes},
      {"!llvm.ptr", typedPointer},
      {"ptr", typedPointer},
      {"llvm.load", pointerLoad},
      {"llvm.store", pointerStore},
      {"llvm.getelementptr", pointerOffset},
      {"linalg.fill", fill},
      {"linalg.init_tensor", initTensor},
      {"linalg.matmul_transpose_a", transposedMatmul},
      {"linalg.matmul_transpose_b", transposedMatmul},
      {"linalg.batch_matmul_transpose_a", transposedMatmul},
      {"linalg.batch_matmul_transpose_b", transposedMatmul},
      {"linalg.elemwise_unary", elementwise},
      {"linalg.elemwise_binary", elementwise},
      {"bufferization.to_memref", toMemRef},
      {"bufferization.to_tensor", toTensor},
      {"memref.tensor_store", tensorStore},
      {"memref.expand_shape", expandShape},
      {"tensor.expand_shape", expandShape},
      {"scf.reduce", reduce}};
  if (auto *rule = rules.lookup(tokens[index]))
    rule(tokens, index);
}

} // namespace bittrue::upgrade
