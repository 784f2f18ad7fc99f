// The user's own inputs and answers: `--input` and `--expect`. docs/data.md
// describes the formats. Every error is a Refusal.
#pragma once

#include "interp/Outcome.h"
#include "sim/data/Number.h"

#include "llvm/Support/MemoryBufferRef.h"

namespace bittrue {

class Cells;

/// One trial from flag values `F.json` and `PORT=FILE`, which between them must
/// cover every argument. A port goes by its name or its label.
llvm::Expected<Trial> readInputs(llvm::ArrayRef<std::string> flagValues,
                                 const Signature &signature,
                                 std::vector<Note> &warnings);

/// The user's answers for one output. They are numbers and are not wrapped to
/// the port's type, since a wrong sign in the IR is what they expose.
class Answers {
public:
  Answers(size_t output, Port port, std::shared_ptr<const Cells> cells);

  /// The index in `Signature::outputs` and in `Outcome::outputs`.
  size_t output() const { return outputIndex; }
  const Port &port() const { return outputPort; }
  size_t size() const;
  /// Whether `tensor` has the answers' shape. Only a dynamic port may not.
  bool fits(const Tensor &tensor) const;

  /// The answer, rounded to the port's type if that is a float; none where the
  /// user does not care.
  std::optional<Number> at(size_t cell) const;
  /// Whether the user does not care, or the cell is written and is the answer.
  bool matches(size_t cell, const Tensor &tensor) const;
  /// Where the user wrote the answer. It takes time in proportion to the file.
  Location location(size_t cell) const;

private:
  size_t outputIndex;
  Port outputPort;
  std::shared_ptr<const Cells> cells;
};

/// The answers for any of the outputs, in the order of `Signature::outputs`.
llvm::Expected<std::vector<Answers>>
readExpected(llvm::ArrayRef<std::string> flagValues, const Signature &signature,
             std::vector<Note> *warnings = nullptr);

/// The same two, from the text of a JSON file.
llvm::Expected<Trial> parseInputs(llvm::MemoryBufferRef json,
                                  const Signature &signature,
                                  std::vector<Note> &warnings);
llvm::Expected<std::vector<Answers>> parseExpected(llvm::MemoryBufferRef json,
                                                   const Signature &signature);

} // namespace bittrue
