#include "check/explain/Rounding.h"

#include "llvm/Support/Format.h"

namespace bittrue {

void excuse(const Difference &difference, Finding &finding) {
  using enum bounds::Reason;
  const auto &[op, location] = difference.op;
  finding.severity = Finding::Severity::Warning;
  finding.rule = "inexact-math";
  switch (difference.reason) {
  case None:
    finding.rule = "zero-sign";
    finding.message += ": one has 0 where the other has -0.0";
    if (!op.empty())
      finding.message += ", which is the result of " + op;
    break;
  case NanBits:
    finding.message += ", as it may: the sign and the bits of the NaN that " +
                       op + " gives are left open";
    break;
  case ZeroSign:
    finding.message += ", as it may: " + op + " can give either zero";
    break;
  case Order:
    finding.message +=
        ", by no more than another order of " + op + " can bring about";
    break;
  case Rounding:
    finding.message += ", by no more than " + op + " may round";
    break;
  }
  if (!op.empty())
    finding.location = location;
}

/// To two digits, and never too small.
static std::string roundedUp(double value) {
  std::string text;
  for (double tried = value;
       text.empty() || std::strtod(text.c_str(), nullptr) < value;
       tried = std::nextafter(tried * 1.005, INFINITY)) {
    text.clear();
    llvm::raw_string_ostream(text) << llvm::format("%.2g", tried);
  }
  return text;
}

void noteTolerance(const Session &session, const Difference &difference,
                   Finding &finding) {
  using Kind = Difference::Kind;
  std::vector<Port> outputs = session.kernel.declared.outputs();
  bool isExcused = difference.kind == Kind::Excused;
  bool hasFractions = difference.kind == Kind::Value &&
                      (outputs[difference.output].type.isFloat() ||
                       outputs[difference.output].type.fraction > 0);
  auto [absolute, relative] = difference.largest;
  if (!(isExcused || hasFractions) || absolute == 0)
    return;
  if (std::isinf(absolute)) {
    if (!isExcused)
      finding.notes.push_back(
          {"no tolerance would admit this: on some input only "
           "one side has a finite number"});
    return;
  }
  std::string text;
  llvm::raw_string_ostream out(text);
  out << "the largest error is " << llvm::format("%.3g", absolute)
      << "; --atol " << roundedUp(absolute);
  if (std::isfinite(relative))
    out << " or --rtol " << roundedUp(relative);
  out << " would admit it";
  finding.notes.push_back({text});
}

} // namespace bittrue
