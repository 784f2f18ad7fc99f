// Faults that edit the builder's text, which has one op per line.
#include "fuzz/faults/Faults.h"

#include "ir/ast/Text.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"

namespace bittrue {
namespace {

using enum Fault::Stage;
using Lines = std::vector<std::string>;
using LineEdit = std::function<void(Lines &, const Program &)>;

/// Replaces the first match in each line that has the `keyword`, which is far
/// quicker to look for.
LineEdit substitute(llvm::StringRef keyword, llvm::StringRef pattern,
                    llvm::StringRef replacement) {
  return [=](Lines &lines, const Program &) {
    llvm::Regex regex(pattern);
    for (std::string &line : lines)
      if (llvm::StringRef(line).contains(keyword))
        line = regex.sub(replacement, line);
  };
}

LineEdit swapOp(llvm::StringRef right, llvm::StringRef wrong) {
  return substitute(right, right, wrong);
}

LineEdit dropMark(llvm::StringRef op) {
  return substitute(op, " [{]unsigned[}]|, unsigned", "");
}

/// The letters of a hint string on the line of a function, to be changed.
llvm::MutableArrayRef<char> hints(std::string &line,
                                  llvm::StringRef attribute) {
  std::string opening = ast::cat(attribute, " = \"");
  size_t start = line.find(opening);
  if (start == std::string::npos)
    return {};
  start += opening.size();
  return {&line[start], line.find('"', start) - start};
}

std::string &topLine(Lines &lines) {
  return *llvm::find_if(llvm::reverse(lines), [](llvm::StringRef line) {
    return line.contains("func.func");
  });
}

void staleOutputHint(Lines &lines, const Program &program) {
  for (auto [letter, result] :
       llvm::zip(hints(topLine(lines), "otypes"), program.source.top().results))
    if (auto old = program.beforeScheme.find(result.name);
        old != program.beforeScheme.end())
      letter = ast::hintLetter(old->second, program.manner);
}

void signedInputHint(Lines &lines, const Program &) {
  for (char &letter : hints(topLine(lines), "itypes"))
    letter = letter == 'u' ? 's' : letter;
}

void outputHintsOverInputs(Lines &lines, const Program &) {
  for (std::string &line : lines)
    if (llvm::StringRef(line).contains("_xcel"))
      for (auto [input, output] :
           llvm::zip(hints(line, "itypes"), hints(line, "otypes")))
        input = output;
}

void zeroExtendShifts(Lines &lines, const Program &) {
  llvm::StringSet<> shifts;
  for (std::string &line : lines) {
    auto [result, op] = llvm::StringRef(line).trim().split(" = ");
    if (result.starts_with("func.func"))
      shifts.clear();
    if (op.starts_with("arith.shli"))
      shifts.insert(result);
    if (op.consume_front("arith.extsi ") &&
        shifts.contains(op.split(' ').first))
      line.replace(line.find("extsi"), 5, "extui");
  }
}

void roundFloatLiterals(Lines &lines, const Program &) {
  for (std::string &line : lines) {
    auto [head, rest] = llvm::StringRef(line).split("arith.constant 0x");
    auto [digits, type] = rest.split(" : ");
    uint64_t bits = 0;
    if (digits.getAsInteger(16, bits))
      continue;
    ast::Expr number =
        ast::constant(ast::Type::floating(digits.size() * 4), bits);
    if (double real = floatValue(*number); std::abs(real) < 1e20)
      line = llvm::formatv("{0}arith.constant {1:f6} : {2}", head, real, type);
  }
}

/// A tensor is filled right after its allocation, by a `linalg.fill` or by the
/// one store of a loop nest.
void dropClearingOfResults(Lines &lines, const Program &program) {
  const ast::Operation &top = program.source.top();
  auto body = llvm::make_range(lines.begin() + (&topLine(lines) - lines.data()),
                               lines.end());
  llvm::StringRef returned = *llvm::find_if(body, [](llvm::StringRef line) {
    return line.trim().starts_with("return");
  });
  llvm::SmallVector<std::string> values(
      llvm::split(returned.split("return ").second.split(" : ").first, ", "));
  for (auto [result, value] : llvm::zip(top.results, values)) {
    auto clears = [&](const ast::Operation &each) {
      return each.kind == ast::Operation::Kind::Allocate &&
             each.declared[0].name == result.name &&
             each.value->op == ast::Op::Constant && each.value->value == 0;
    };
    auto allocation = llvm::find_if(body, [&](llvm::StringRef line) {
      return line.trim().starts_with(value + " = memref.alloc");
    });
    if (llvm::any_of(top.body, clears) && allocation != lines.end())
      std::find_if(allocation, lines.end(), [&](llvm::StringRef line) {
        return line.contains("outs(" + value + " ") ||
               line.contains(", " + value + "[");
      })->clear();
  }
}

/// Each call works on a copy of a global that can be written.
void dropStatic(Lines &lines, const Program &) {
  llvm::StringSet<> written;
  for (std::string &line : lines) {
    llvm::StringRef text = line;
    auto [symbol, type] = text.substr(text.find('@')).split(" : ");
    if (text.contains("memref.global") && !text.contains(" constant "))
      written.insert(symbol);
    else if (text.contains("memref.get_global") && written.contains(symbol))
      line = llvm::formatv("{0}_kept = memref.get_global {1} : {2} {3} = "
                           "memref.alloc() : {2} memref.copy {0}_kept, {3} : "
                           "{2} to {2}",
                           "%" + symbol.drop_front().str(), symbol, type,
                           text.split(" = ").first.trim())
                 .str();
  }
}

Fault inIr(llvm::StringRef name, Fault::Stage stage,
           llvm::StringRef description, LineEdit edit) {
  return {name, stage, description, nullptr, std::move(edit)};
}

} // namespace

std::vector<Fault> irFaults() {
  return {
      inIr("stale-output-hint", Pass,
           "a result's hint comes from a copy of the tensor that was made "
           "before "
           "the scheme retyped it",
           staleOutputHint),
      inIr("output-hints-over-inputs", Pass,
           "cutting out the accelerator writes its output letters into itypes",
           outputHintsOverInputs),
      inIr("signed-input-hint", Builder, "every integer argument is hinted 's'",
           signedInputHint),
      inIr("dropped-unsigned-mark", Builder, "loads are not marked unsigned",
           dropMark(".load ")),
      inIr("unmarked-select", Builder, "selects are not marked unsigned",
           dropMark("arith.select")),
      inIr("unmarked-slice", Builder, "slices are not marked unsigned",
           dropMark(".get_slice")),
      inIr("signed-compare", Builder,
           "unsigned integers are compared by signed predicates",
           swapOp("arith.cmpi u", "arith.cmpi s")),
      inIr("unsigned-fixed-compare", Builder,
           "signed fixed point is compared by unsigned predicates",
           swapOp("cmp_fixed s", "cmp_fixed u")),
      inIr("sign-extended-index", Builder,
           "a UInt becomes an index by sign extension",
           swapOp("index_castui", "index_cast")),
      inIr("signed-divide", Builder, "unsigned integers are divided as signed",
           swapOp("arith.divui", "arith.divsi")),
      inIr("zero-extended-shift", Builder,
           "the result of a signed left shift is widened with zeros",
           zeroExtendShifts),
      inIr("arithmetic-unsigned-shift", Lowering,
           "an unsigned right shift copies the top bit",
           swapOp("arith.shrui", "arith.shrsi")),
      inIr("sign-extended-bit", Lowering, "a single bit widens to 0 or -1",
           substitute(": i1 to", "arith.extui", "arith.extsi")),
      inIr("ceildiv-truncates", Lowering, "ceildivsi rounds toward zero",
           swapOp("arith.ceildivsi", "arith.divsi")),
      inIr("signed-minimum", Lowering, "minui compares as signed",
           swapOp("arith.minui", "arith.minsi")),
      inIr("static-dropped", Lowering, "a global starts anew in every call",
           dropStatic),
      inIr("floordiv-truncates", Emitter, "floordivsi is printed as C's /",
           swapOp("arith.floordivsi", "arith.divsi")),
      inIr("cast-mark-ignored", Emitter,
           "the result of a truncation is always declared signed",
           dropMark("arith.trunci")),
      inIr("truncation-to-bool", Emitter,
           "a truncation to one bit tests the whole number for zero",
           substitute(
               " to i1",
               "%([0-9]+) = arith.trunci (%[a-z0-9]+).* : (i[0-9]+) to i1$",
               "%zero_\\1 = arith.constant 0 : \\3 "
               "%\\1 = arith.cmpi ne, \\2, %zero_\\1 : \\3")),
      inIr("rounded-float-literal", Emitter,
           "float constants are printed with six decimals", roundFloatLiterals),
      inIr("result-not-cleared", Emitter,
           "a result's port is taken to start as zeros", dropClearingOfResults),
  };
}

} // namespace bittrue
