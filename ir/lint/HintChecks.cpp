// Hint strings against the signature, the buffers and the marked scalars.
#include "ir/Functions.h"
#include "ir/Hints.h"
#include "ir/lint/Checks.h"
#include "ir/lint/Mends.h"

#include "mlir/IR/BuiltinOps.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace bittrue {
namespace {

/// A hinted argument or result.
struct Hinted {
  std::string port;
  Hint hint;
  /// For a result, each value that is returned.
  SmallVector<Value> values;
};

class HintChecker {
public:
  HintChecker(Linter &linter, func::FuncOp function, bool isCalled)
      : linter(linter), function(function), isCalled(isCalled) {
    for (auto [index, argument] : llvm::enumerate(function.getArguments()))
      ports.push_back({"arg" + std::to_string(index),
                       argumentHint(function, index),
                       {argument}});
    for (unsigned index = 0; index < function.getNumResults(); ++index)
      ports.push_back({"ret" + std::to_string(index),
                       resultHint(function, index),
                       returnedValues(function, index)});
  }

  void check() {
    HintString inputs = argumentHints(function),
               outputs = resultHints(function);
    if (function.getNumResults() != 0 ||
        inputs.size() + outputs.size() != function.getNumArguments()) {
      checkLength(inputs, function.getNumArguments(), "argument");
      checkLength(outputs, function.getNumResults(), "result");
    }
    for (const Hinted &hinted : ports)
      for (Value value : hinted.values)
        if (isa<MemRefType>(value.getType()) ? checkBuffer(hinted, value)
                                             : checkScalar(hinted, value))
          break;
  }

private:
  /// The string as the IR's declarations would have it.
  std::string mended(StringRef attribute, bool trustsLetters = true) const {
    std::string letters;
    for (const Hinted &hinted : ports) {
      if (hinted.hint.attribute != attribute)
        continue;
      char letter = hinted.hint.letter ? hinted.hint.letter : '_';
      for (Value value : hinted.values) {
        Sign sign = linter.signedness.declared(value).sign;
        if (sign != Sign::Unknown)
          letter = sign == Sign::Unsigned ? 'u' : 's';
        else if (!trustsLetters && letter == 'u' &&
                 isa<MemRefType>(value.getType()) && !value.use_empty())
          letter = 's';
      }
      letters += letter;
    }
    return letters;
  }

  Finding atHint(StringRef attribute, StringRef rule, std::string message) {
    return {.kind = Finding::Kind::Hint,
            .rule = rule.str(),
            .message = std::move(message),
            .location = linter.locateWord(function, attribute)};
  }

  void checkLength(const HintString &string, size_t count, StringRef noun) {
    if (!string.letters || string.size() == count)
      return;
    Finding finding =
        atHint(string.attribute, "hint-length",
               llvm::formatv("{0} has {1} letter{2}, but @{3} has {4} {5}{6}",
                             string.attribute, string.size(),
                             string.size() == 1 ? "" : "s", function.getName(),
                             count, noun, count == 1 ? "" : "s"));
    finding.fix = llvm::formatv(
        "give each {0} one letter: u if it is unsigned, s if it is signed",
        noun);
    offer(finding, setHints(linter, function, string.attribute,
                            mended(string.attribute, /*trustsLetters=*/false)));
    linter.found.push_back({std::move(finding)});
  }

  static std::string says(const Hinted &hinted) {
    if (!hinted.hint.letter)
      return llvm::formatv("{0} has no letter for {1}, so it is read as signed",
                           hinted.hint.attribute, hinted.port);
    if (hinted.hint.letter == 's' || hinted.hint.letter == 'u')
      return llvm::formatv("{0} says that {1} is {2}", hinted.hint.attribute,
                           hinted.port,
                           hinted.hint.isUnsigned() ? "unsigned" : "signed");
    return llvm::formatv("{0} has '{1}' for {2}, so it is read as signed",
                         hinted.hint.attribute, hinted.hint.letter,
                         hinted.port);
  }

  bool checkBuffer(const Hinted &hinted, Value buffer) {
    auto [sign, evidence] = linter.signedness.declared(buffer);
    char letter = hinted.hint.letter;
    bool isUnsigned = sign == Sign::Unsigned;
    if (isUnsigned ? letter == 'u' || (isCalled && letter != 's')
                   : sign != Sign::Signed || letter != 'u')
      return false;
    StringRef name = bufferName(buffer),
              word = isUnsigned ? "unsigned" : "signed";
    std::string subject =
        name.empty() ? "its buffer" : "its buffer '" + name.str() + "'";
    StringRef attribute = hinted.hint.attribute;
    Finding finding = atHint(
        attribute, letter ? "wrong-hint" : "missing-hint",
        llvm::formatv("{0}, but {1} is {2}", says(hinted), subject, word));
    finding.notes.push_back(
        {isUnsigned
             ? "the buffer is marked unsigned here"
             : "the buffer is written here, and nothing marks it unsigned",
         isUnsigned ? linter.locateWord(evidence, "unsigned")
                    : locate(evidence)});
    finding.fix =
        llvm::formatv("the hint should be \"{0}\": write {1} = \"{2}\"",
                      word.front(), attribute, mended(attribute));
    offer(finding, setHints(linter, function, attribute, mended(attribute)));
    if (isUnsigned && letter == 's' && evidence->getNumResults() == 1)
      offer(finding, flipSign(linter, evidence->getResult(0)));
    linter.found.push_back(
        {std::move(finding), function.getName().str(), hinted.port});
    return true;
  }

  /// Only a warning: a cast between equal widths leaves no op.
  bool checkScalar(const Hinted &hinted, Value value) {
    Operation *op = value.getDefiningOp();
    if (hinted.hint.letter != 's' || !value.getType().isSignlessInteger() ||
        !op || !isMarked(op) || isTopBitClear(value))
      return false;
    Finding finding =
        atHint(hinted.hint.attribute, "marked-under-signed-hint",
               says(hinted) + ", but the value is marked unsigned");
    finding.severity = Finding::Severity::Warning;
    finding.notes.push_back(
        {"the value is marked here", linter.locateWord(op, "unsigned")});
    finding.fix =
        "unless the source casts the value to a signed type, the hint "
        "should be \"u\"";
    linter.found.push_back({std::move(finding)});
    return true;
  }

  Linter &linter;
  func::FuncOp function;
  bool isCalled;
  std::vector<Hinted> ports;
};

} // namespace

void checkHints(Linter &linter, func::FuncOp function, bool isCalled) {
  if (!function.isExternal())
    HintChecker(linter, function, isCalled).check();
}

} // namespace bittrue
