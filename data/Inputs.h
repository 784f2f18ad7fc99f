// The user's own inputs and answers: `--input` and `--expect`. docs/data.md
// describes the formats. Every error is a Refusal.
#pragma once

#include "data/Number.h"
#include "data/Outcome.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/MemoryBufferRef.h"

namespace bittrue {

class Cells;

/// One trial from flag values `F.json` and `PORT=FILE`, which between them must
/// cover every argument. A port goes by its name or its label.
llvm::Expected<Trial> readInputs(llvm::ArrayRef<std::string> flagValues,
                                 const Signature &signature,
                                 std::vector<Note> &warnings);

/// An argument as its port holds it, and what that cost.
struct FittedInput {
  Tensor held;
  /// If a number did not fit: all of them, rounded but not wrapped.
  std::optional<Tensor> unwrapped = {};
  /// Of rounding.
  double largestError = 0, totalError = 0;
};

/// As `readInputs`, but a number outside a fixed-point port's range wraps.
llvm::Expected<std::vector<FittedInput>>
fitInputs(llvm::ArrayRef<std::string> flagValues, const Kernel &kernel);

/// The user's answers for one output. They are numbers and are not wrapped to
/// the port's type, since a wrong sign in the IR is what they expose. A port
/// that has no sign takes that of its answers.
class Answers {
public:
  Answers(size_t output, Port port, std::shared_ptr<const Cells> cells,
          bool hasSign = true);

  /// The index in `Signature::outputs` and in `Outcome::outputs`.
  size_t output() const { return outputIndex; }
  const Port &port() const { return outputPort; }
  size_t size() const;
  /// Whether `tensor` has the answers' shape. Only a dynamic port may not.
  bool fits(const Tensor &tensor) const;

  /// The answer as the port reads it, so rounded if that is a float; none where
  /// the user does not care.
  std::optional<Number> at(size_t cell) const;
  /// An answer or an output's number as the user reads the port: the way to
  /// measure a distance. It differs where the answers make the port unsigned.
  Number asWritten(const Number &number) const;
  /// Whether the user does not care, or the cell is written and is the answer.
  bool matches(size_t cell, const Tensor &tensor) const;
  /// Where the user wrote the answer. It takes time in proportion to the file.
  Location location(size_t cell) const;

private:
  size_t outputIndex;
  Port outputPort;
  std::shared_ptr<const Cells> cells;
  bool makesUnsigned = false;
};

/// The answers for any of the outputs, in the order of `Signature::outputs`.
/// `signless` names the ports that have no sign.
llvm::Expected<std::vector<Answers>>
readExpected(llvm::ArrayRef<std::string> flagValues, const Signature &signature,
             const llvm::StringSet<> &signless = {});

struct GivenCase {
  Trial trial;
  std::vector<Answers> answers;
};

/// As `readInputs`, or from the text `json` if that is not empty; with the
/// answers of the flag values `expected`, and unless those name a JSON file,
/// the ones that the JSON of the inputs holds for other ports.
llvm::Expected<GivenCase> readCase(llvm::ArrayRef<std::string> flagValues,
                                   llvm::MemoryBufferRef json,
                                   const Kernel &kernel,
                                   llvm::ArrayRef<std::string> expected,
                                   std::vector<Note> &warnings);

/// Inputs and answers from the text of a JSON file.
llvm::Expected<Trial> parseInputs(llvm::MemoryBufferRef json,
                                  const Signature &signature,
                                  std::vector<Note> &warnings);
llvm::Expected<std::vector<Answers>>
parseExpected(llvm::MemoryBufferRef json, const Signature &signature,
              const llvm::StringSet<> &signless = {});

} // namespace bittrue
