// Loops and branches that carry values.
#include "fuzz/dialects/Makers.h"

namespace bittrue::dialects {
namespace {

constexpr unsigned deepest = 2;

/// One or two values of the kinds that the program computes with.
std::vector<Value> drawCarried(Writer &writer) {
  std::vector<Value> carried;
  for (int count = writer.dice.oneOf({1, 1, 2}); count > 0; --count)
    carried.push_back(writer.operand(writer.dice.chance(75) ? writer.carriedKind
                                                            : Kind::Scalar));
  if (carried.size() == 2 && writer.dice.chance(50))
    carried[1] = writer.matching(carried[0].type);
  return carried;
}

std::vector<Value> declareLike(Writer &writer, llvm::ArrayRef<Value> values) {
  std::vector<Value> made;
  for (const Value &value : values)
    made.push_back(writer.declare(value.type));
  return made;
}

/// Some ops, and then what `from` becomes.
std::vector<Value> addBody(Writer &writer, llvm::ArrayRef<Value> from) {
  for (int count = writer.dice.oneOf({0, 1, 1, 2}); count > 0; --count)
    if (writer.depth() <= deepest)
      writer.addAny();
  std::vector<Value> next;
  for (const Value &value : from) {
    Value start = writer.dice.chance(70) ? value : writer.matching(value.type);
    next.push_back(writer.dice.chance(20) ? start
                   : value.type.kind == Kind::Tensor
                       ? overwrite(writer, start)
                       : combine(writer, start, writer.matching(value.type)));
  }
  if (next.size() == 2 && next[0].type == next[1].type &&
      writer.dice.chance(30))
    std::swap(next[0], next[1]);
  return next;
}

void offerAll(Writer &writer, llvm::ArrayRef<Value> values) {
  for (const Value &value : values)
    writer.offer(value);
}

/// Gives `%a = %b, ...`.
std::string bindings(llvm::ArrayRef<Value> inner,
                     llvm::ArrayRef<Value> starts) {
  std::string text;
  for (auto [name, start] : llvm::zip(inner, starts))
    text += (text.empty() ? "" : ", ") + name.name + " = " + start.name;
  return text;
}

/// The counter is an index, or an `i8` whose range may cross its sign.
void addFor(Writer &writer) {
  generator::Dice &dice = writer.dice;
  std::vector<Value> starts = drawCarried(writer);
  std::vector<Value> inner = declareLike(writer, starts);
  std::vector<Value> results = declareLike(writer, starts);
  bool isNarrow = dice.chance(20), isUnsigned = isNarrow && dice.chance(50);
  int64_t first = isUnsigned ? 124 : dice.oneOf({0, 0, 0, 1, -3});
  std::vector<Value> range = {writer.index(first, first + 1),
                              writer.index(first, first + 6),
                              writer.index(1, dice.oneOf({1, 1, 3}))};
  for (Value &each : range)
    if (isNarrow)
      each = writer.aside({.element = "i8"}, "arith.index_cast $0 : #0 to #r",
                          {each});
  Value counter = writer.declare(range[0].type);
  writer.line("$0 = scf.for $1$2 = $3 to $4 step $5 iter_args($6) -> (#0) $7{",
              {results, isUnsigned ? "unsigned " : "", counter, range[0],
               range[1], range[2], bindings(inner, starts),
               isNarrow ? ": i8 " : ""});
  writer.region([&] {
    writer.offer(counter);
    offerAll(writer, inner);
    writer.line("scf.yield $0 : #0", {addBody(writer, inner)});
  });
  writer.line("}");
  offerAll(writer, results);
}

void addWhile(Writer &writer) {
  std::vector<Value> starts = drawCarried(writer);
  starts.push_back(writer.index(0, 1));
  Value limit = writer.index(0, 3);
  std::vector<Value> before = declareLike(writer, starts);
  std::vector<Value> after = declareLike(writer, starts);
  std::vector<Value> results = declareLike(writer, starts);
  writer.line("$0 = scf.while ($1) : (#0) -> (#0) {",
              {results, bindings(before, starts)});
  writer.region([&] {
    Value goesOn =
        writer.aside({.element = "i1"}, "arith.cmpi slt, $0, $1 : #0",
                     {before.back(), limit});
    writer.line("scf.condition($0) $1 : #1", {goesOn, before});
  });
  std::string ports;
  for (const Value &each : after)
    ports += (ports.empty() ? "" : ", ") + each.name + ": " + each.type.text();
  writer.line("} do { ^body($0):", {ports});
  writer.region([&] {
    offerAll(writer, after);
    std::vector<Value> next =
        addBody(writer, llvm::ArrayRef(after).drop_back());
    next.push_back(writer.aside(limit.type, "arith.addi $0, $1 : #r",
                                {after.back(), writer.index(1, 1)}));
    writer.line("scf.yield $0 : #0", {next});
  });
  writer.line("}");
  offerAll(writer, results);
}

void addBranch(Writer &writer) {
  std::vector<Value> starts = drawCarried(writer);
  std::vector<Value> results = declareLike(writer, starts);
  auto arm = [&](llvm::StringRef end) {
    writer.region(
        [&] { writer.line("scf.yield $0 : #0", {addBody(writer, starts)}); });
    writer.line(end);
  };
  if (writer.dice.chance(75)) {
    writer.line("$0 = scf.if $1 -> (#0) {",
                {results, writer.matching({.element = "i1"})});
    arm("} else {");
  } else {
    writer.line("$0 = scf.index_switch $1 -> #0 case $2 {",
                {results, writer.matching({.element = "index"}),
                 writer.dice.between(0, 2)});
    arm("} default {");
  }
  arm("}");
  offerAll(writer, results);
}

} // namespace

llvm::ArrayRef<Maker> controlMakers() {
  static constexpr Maker makers[] = {
      {addFor, 4}, {addWhile, 1}, {addBranch, 2}};
  return makers;
}

} // namespace bittrue::dialects
