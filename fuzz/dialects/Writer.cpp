#include "fuzz/dialects/Writer.h"

#include "fuzz/dialects/Literals.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"

namespace bittrue::dialects {

using llvm::StringRef;

unsigned Type::width() const {
  unsigned bits = 64;
  StringRef(element).drop_until(llvm::isDigit).getAsInteger(10, bits);
  return bits;
}

Type Type::as(Kind other, const Shape &sizes) const {
  return {other == Kind::Vector && sizes.empty() ? Kind::Scalar : other, sizes,
          element};
}

std::string Type::text() const {
  if (kind == Kind::Scalar)
    return element;
  std::string text = kind == Kind::Vector   ? "vector<"
                     : kind == Kind::Tensor ? "tensor<"
                                            : "memref<";
  auto number = [](int64_t value) {
    return value == dynamicSize ? "?" : std::to_string(value);
  };
  for (int64_t size : shape)
    text += number(size) + "x";
  text += element;
  if (!strides.empty())
    text += ", strided<[" + Word(strides).text +
            "], offset: " + number(offset) + ">";
  return text + ">";
}

Word::Word(llvm::ArrayRef<Value> values) {
  for (const Value &value : values) {
    text += (text.empty() ? "" : ", ") + value.name;
    type += (type.empty() ? "" : ", ") + value.type.text();
  }
}

Word::Word(const Shape &numbers)
    : text(llvm::join(llvm::map_range(numbers, llvm::itostr), ", ")) {}

std::string affineMap(int64_t dimensions, const Shape &results) {
  auto list = [](auto numbers) {
    std::vector<std::string> parts;
    for (int64_t number : numbers)
      parts.push_back(number < 0 ? "0" : "d" + std::to_string(number));
    return "(" + llvm::join(parts, ", ") + ")";
  };
  return "affine_map<" + list(llvm::seq(dimensions)) + " -> " + list(results) +
         ">";
}

Shape permuted(const Shape &sizes, const Shape &order) {
  Shape result;
  for (int64_t from : order)
    result.push_back(sizes[from]);
  return result;
}

Shape without(Shape sizes, int64_t axis) {
  sizes.erase(&sizes[axis]);
  return sizes;
}

Shape Writer::drawShape(int64_t leastRank, int64_t mostRank) {
  Shape shape(
      std::clamp<int64_t>(dice.oneOf({1, 1, 2, 2, 3}), leastRank, mostRank));
  for (int64_t &size : shape)
    size = shape.size() == 1 ? dice.oneOf({1, 2, 3, 4, 4, 6, 8, 8})
                             : dice.oneOf({1, 2, 2, 3, 4});
  return shape;
}

Shape Writer::drawOrder(int64_t count) {
  Shape order = llvm::to_vector<4>(llvm::seq(count));
  for (; count > 1; --count)
    std::swap(order[count - 1], order[dice.below(count)]);
  return order;
}

StringRef Writer::favourite(StringRef names) {
  llvm::SmallVector<StringRef> all;
  names.split(all, ' ');
  generator::Dice own(taste, dice.below(4));
  return own.among(all);
}

const Value *Writer::choose(Test fits) {
  constexpr int64_t mostCells = 64;
  const Value *found = dice.pick(visible, [&](const Value &value) {
    if (value.type.size() > mostCells || !fits(value.type))
      return 0;
    return unread.contains(value.name) ? 6 : 1;
  });
  return dice.chance(90) ? found : nullptr;
}

Value Writer::operand(Kind kind, int64_t leastRank, Test fits) {
  if (const Value *found = choose([&](const Type &type) {
        return type.kind == kind &&
               (kind == Kind::Scalar || type.rank() >= leastRank) &&
               (!fits || fits(type));
      }))
    return *found;
  Type type;
  do
    type = {kind, kind == Kind::Scalar ? Shape() : drawShape(leastRank),
            dice.among(elements)};
  while (fits && !fits(type));
  return fresh(type);
}

Value Writer::integers(Kind kind, int64_t leastRank) {
  return operand(kind, leastRank, std::mem_fn(&Type::isInteger));
}

Value Writer::matching(const Type &type) {
  const Value *found = choose([&](const Type &each) { return each == type; });
  return found && dice.chance(75) ? *found : fresh(type);
}

Value Writer::fresh(const Type &type) {
  return type.kind != Kind::MemRef && dice.chance(35) ? constant(type)
                                                      : argument(type);
}

Value Writer::argument(const Type &type) {
  Value made{"%arg" + std::to_string(arguments.size()), type};
  visible.push_back(made);
  return arguments.emplace_back(made);
}

Value Writer::constant(const Type &type) {
  std::function<std::string(llvm::ArrayRef<int64_t>)> rows =
      [&](llvm::ArrayRef<int64_t> shape) {
        if (shape.empty())
          return type.isFloat() ? drawFloat(dice, type.element)
                                : drawInteger(dice, type.width());
        std::vector<std::string> parts(shape.front());
        for (std::string &part : parts)
          part = rows(shape.drop_front());
        return "[" + llvm::join(parts, ", ") + "]";
      };
  return aside(type,
               type.kind == Kind::Scalar ? "\"arith.constant\"() <{value = $0 "
                                           ": #r}> : () -> #r"
                                         : "arith.constant dense<$0> : #r",
               {rows(dice.chance(50) ? Shape() : type.shape)});
}

Value Writer::constant(const Type &type, int64_t number) {
  std::string text = std::to_string(number) + (type.isFloat() ? ".0" : "");
  if (type.text() == "i1")
    return aside(type, number ? "arith.constant true" : "arith.constant false");
  return aside(type,
               type.kind == Kind::Scalar ? "arith.constant $0 : #r"
                                         : "arith.constant dense<$0> : #r",
               {text});
}

Value Writer::index(int64_t low, int64_t high) {
  Type type{.element = "index"};
  if (low == high || dice.chance(nesting ? 40 : 65))
    return constant(type, dice.chance(30) ? low : dice.between(low, high));
  const Value *found = choose([&](const Type &each) { return each == type; });
  Value any = found ? *found : argument(type);
  Value fitted = aside(type, "arith.remui $0, $1 : #r",
                       {any, constant(type, high - low + 1)});
  return low == 0 ? fitted
                  : aside(type, "arith.addi $0, $1 : #r",
                          {fitted, constant(type, low)});
}

std::vector<Value> Writer::indices(const Shape &sizes) {
  std::vector<Value> all;
  for (int64_t size : sizes)
    all.push_back(index(0, size - 1));
  return all;
}

void Writer::line(StringRef format, llvm::ArrayRef<Word> words) {
  body.append(2 * size_t{nesting + 1}, ' ');
  for (; !format.empty(); format = format.drop_front()) {
    char sigil = format[0];
    if ((sigil != '$' && sigil != '#') || !llvm::isDigit(format[1])) {
      body += sigil;
      continue;
    }
    format = format.drop_front();
    const Word &word = words[format[0] - '0'];
    body += sigil == '$' ? word.text : word.type;
    llvm::SmallVector<StringRef> read;
    llvm::SplitString(word.text, read, ", ");
    for (StringRef name : read)
      unread.erase(name.str());
  }
  body += '\n';
}

Value Writer::declare(const Type &type) {
  return {"%" + std::to_string(names++), type};
}

Value Writer::aside(const Type &result, StringRef format,
                    llvm::ArrayRef<Word> words) {
  Value made = declare(result);
  llvm::SmallVector<StringRef> parts;
  format.split(parts, "#r");
  line(made.name + " = " + llvm::join(parts, result.text()), words);
  return made;
}

Value Writer::offer(const Value &value) {
  unread.insert(value.name);
  visible.push_back(value);
  return value;
}

Value Writer::op(const Type &result, StringRef format,
                 llvm::ArrayRef<Word> words) {
  return offer(aside(result, format, words));
}

void Writer::region(llvm::function_ref<void()> fill) {
  size_t outer = visible.size();
  ++nesting;
  fill();
  --nesting;
  visible.erase(std::remove_if(visible.begin() + static_cast<ptrdiff_t>(outer),
                               visible.end(),
                               [](const Value &value) {
                                 return !value.name.starts_with("%arg");
                               }),
                visible.end());
}

std::string Writer::finish() {
  std::vector<Value> results;
  for (const Value &value : std::vector(visible)) {
    if (value.name.starts_with("%arg") ||
        (!unread.contains(value.name) && !dice.chance(15)))
      continue;
    if (value.type.kind != Kind::MemRef)
      results.push_back(value);
    else
      results.push_back(aside(value.type.scalar(), "memref.load $0[$1] : #0",
                              {value, indices(value.type.shape)}));
  }
  if (results.empty() && arguments.empty())
    results.push_back(argument({.element = elements.front()}));
  line(results.empty() ? "return" : "return $0 : #0", {results});
  std::vector<std::string> ports;
  for (const Value &each : arguments)
    ports.push_back(each.name + ": " + each.type.text());
  return "func.func @kernel(" + llvm::join(ports, ", ") + ") -> (" +
         Word(results).type + ") {\n" + body + "}\n";
}

} // namespace bittrue::dialects
