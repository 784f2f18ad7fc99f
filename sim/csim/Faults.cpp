#include "sim/csim/Faults.h"

#include "support/Text.h"

#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

#include <bit>

using csim::Fault;
using llvm::formatv;

namespace bittrue {
namespace {

struct Wording {
  const char *rule;
  /// Completes "the C++ ...".
  std::string what;
  std::string fix = "";
};

llvm::StringRef nameIn(const Fault &fault) {
  return {fault.name, strnlen(fault.name, sizeof fault.name)};
}

std::string textOf(llvm::ArrayRef<char> text) {
  return llvm::json::fixUTF8({text.data(), strnlen(text.data(), text.size())});
}

std::string variableIn(const Fault &fault, const csim::Declared &declared) {
  llvm::StringRef name = nameIn(fault);
  if (size_t port = 0; name.consume_front("#") &&
                       !name.getAsInteger(10, port) &&
                       port < declared.parameters.size())
    name = declared.parameters[port].name;
  if (name == "[]")
    return "a row or member";
  return name.empty() ? "a buffer" : "'" + llvm::json::fixUTF8(name) + "'";
}

Wording strayAccess(const Fault &fault, const std::string &variable) {
  auto [offset, size, bytes] = fault.numbers;
  const char *verb =
      fault.rule == Fault::Use                                      ? "uses"
      : fault.rule == Fault::Read || fault.rule == Fault::ReadBlock ? "reads"
                                                                    : "writes";
  if (size == 0 && nameIn(fault).empty())
    return {"out-of-bounds", "goes through a null pointer"};
  if (fault.rule == Fault::StrayPointer)
    return {"out-of-bounds",
            formatv("passes on a pointer to byte {0} of {1}, which has {2}",
                    offset, variable, size)};
  if (fault.rule <= Fault::Use && bytes > 0 && offset % bytes == 0 &&
      size % bytes == 0)
    return {"out-of-bounds",
            formatv("{0} element {1} of {2}, which has {3}", verb,
                    offset / bytes, variable, size / bytes)};
  return {"out-of-bounds",
          formatv("{0} {1} bytes from byte {2} of {3}, which has {4}", verb,
                  bytes, offset, variable, size)};
}

Wording overflow(const Fault &fault) {
  auto [left, right, width] = fault.numbers;
  std::string what =
      formatv("overflows a signed integer of {0} bits", width).str();
  if (width <= 64)
    what += formatv(" in {0} {1} {2}", left, nameIn(fault), right);
  if (fault.rule == Fault::FoldedOverflow)
    what += ", and compilers rewrite this use of it as if it could not";
  return {"signed-overflow", what,
          "compute in a wider type, or in an unsigned one if it is to wrap"};
}

Wording wordingOf(const Fault &fault, const std::string &variable) {
  auto [first, second, width] = fault.numbers;
  std::string text = textOf(fault.text), port = portStreamName("");
  port.pop_back();
  if (fault.rule == Fault::EmptyStream && text.starts_with(port))
    return {"missing-items", "reads " + text + " after its last item"};
  if (fault.rule == Fault::Deadlock &&
      llvm::StringRef(text).contains("waits to read " + port))
    return {"missing-items", "needs more items: " + text};
  switch (fault.rule) {
  case Fault::Read:
  case Fault::Write:
  case Fault::Use:
  case Fault::ReadBlock:
  case Fault::WriteBlock:
  case Fault::StrayPointer:
    return strayAccess(fault, variable);
  case Fault::Index:
    return {"out-of-bounds",
            formatv("has the index {0} in a dimension of {1} whose size is {2}",
                    first, variable, second)};
  case Fault::Overlap:
    return {"overlapping-copy",
            formatv("gives memcpy two blocks of {0} bytes that start {1} apart",
                    first, second),
            "use memmove, or a loop"};
  case Fault::DivisionByZero:
    return {"division-by-zero", "divides by zero"};
  case Fault::DivisionOverflow:
    return {"division-overflow", "divides the lowest number of its type by -1"};
  case Fault::MissingReturn:
    return {"missing-return",
            "reaches the end of this function without returning a value"};
  case Fault::Unreachable:
    return {"assertion", "reaches a place that it calls unreachable"};
  case Fault::EmptyStream:
    return {"empty-stream",
            "reads " + text +
                " while it is empty, and nothing is left to write it",
            "write as many items as are read; only the calls of a dataflow "
            "region run at once"};
  case Fault::SharedStream:
    return {"shared-stream", "shares a stream: " + text,
            "give each a stream of its own"};
  case Fault::Deadlock:
    return {"deadlock", "deadlocks: " + text, textOf(fault.fix)};
  case Fault::TooMuchTraffic:
    return {"memory-limit", text};
  case Fault::OutOfFuel:
    return {"step-limit", "goes on in this loop past the limit of steps"};
  case Fault::DefaultDepth:
    return {"default-depth",
            "deadlocks if its streams have the default depth: " + text,
            textOf(fault.fix)};
  case Fault::Overfull:
    return {"overfull-stream",
            formatv("writes {0} while it is full at depth {1}, which hangs "
                    "unless its reader runs at the same time",
                    text, first),
            "add #pragma HLS dataflow, or make the stream deeper"};
  case Fault::UncheckedDepth:
    return {"unchecked-depth", text, textOf(fault.fix)};
  case Fault::EmptyInOrder:
    return {"empty-in-order",
            "waits here for a later call to write " + text +
                "; the vendor's C simulation runs calls in order, and would "
                "read it empty",
            "call the writer first, or if the stream is feedback, test it in "
            "co-simulation"};
  case Fault::Leftover:
    return {
        "leftover-items",
        formatv("leaves {0} in {1}, which in hardware the next call would read",
                counted(first, "item"), text),
        "read as many items as are written"};
  case Fault::Shift:
    return {"oversized-shift",
            formatv("shifts an integer of {0} bits by {1}", width, first)};
  case Fault::FloatToInteger:
    return {"float-out-of-range",
            formatv("converts {0} to {1} integer of {2} bits",
                    llvm::format("%.10g", std::bit_cast<double>(first)),
                    second ? "a signed" : "an unsigned", width)};
  case Fault::CountOfZero:
    return {"poison", "counts the leading or trailing zeros of 0"};
  case Fault::UndefinedConstant:
    return {"poison", "uses a constant that is undefined, such as a shift by "
                      "the width of its type"};
  case Fault::Unset:
    return {"unwritten-read", "reads " + variable + " before it is set",
            "give it a value where it is declared"};
  case Fault::FoldedOverflow:
  case Fault::Overflow:
    return overflow(fault);
  case Fault::Died:
    break;
  }
  return {"csim-crash", "wrote over the memory of its testbench"};
}

} // namespace

std::optional<Location> locationOf(const csim::Site &site,
                                   const csim::Declared &declared) {
  if (!site.line || site.file >= declared.files.size())
    return std::nullopt;
  return Location{
      llvm::sys::path::remove_leading_dotslash(declared.files[site.file]).str(),
      site.line, site.column};
}

std::string portStreamName(llvm::StringRef parameter) {
  return ("the port '" + parameter + "'").str();
}

Finding describeFault(const Fault &fault, const csim::Declared &declared,
                      const Location &fallback) {
  Wording wording = wordingOf(fault, variableIn(fault, declared));
  return {.kind = fault.rule == Fault::OutOfFuel ? Finding::Kind::Timeout
                                                 : Finding::Kind::Undefined,
          .severity = fault.isRemark() ? Finding::Severity::Warning
                                       : Finding::Severity::Error,
          .rule = wording.rule,
          .message = "the C++ " + wording.what,
          .location = locationOf(fault.site, declared).value_or(fallback),
          .fix = wording.fix};
}

} // namespace bittrue
