#include "sim/worker/Wire.h"

#include "support/Limits.h"
#include "support/Stored.h"

#include "llvm/ADT/StringExtras.h"

namespace bittrue::wire {
namespace {

enum class ErrorType : uint8_t { Refusal, Unsupported, CouldNotRun, Breakdown };

} // namespace

std::optional<int64_t> checkedElements(llvm::ArrayRef<int64_t> shape) {
  int64_t count = 1;
  for (int64_t size : shape)
    if (size < 0 || llvm::MulOverflow(count, size, count))
      return std::nullopt;
  return count <= limits::elements ? std::optional(count) : std::nullopt;
}

void Writer::put(const Tensor &tensor) {
  write(tensor.type(), tensor.shape());
  bytes += llvm::toStringRef(tensor.bytes());
  write(tensor.isFullyWritten());
  if (!tensor.isFullyWritten())
    for (size_t cell = 0; cell < tensor.size(); ++cell)
      write(tensor.isWritten(cell));
}

void Writer::put(const Finding &finding) { put(stored::toText(finding)); }
void Writer::put(const Location &location) { put(stored::toText(location)); }

void Reader::get(Finding &finding) {
  intact &= stored::fromText(take(takeLength()), finding);
}
void Reader::get(Location &location) {
  intact &= stored::fromText(take(takeLength()), location);
}

void Reader::get(std::map<std::string, Tensor> &named) {
  std::string name;
  for (size_t left = takeLength(); left && read(name); --left)
    get(named[name]);
}

llvm::StringRef Reader::take(size_t count) {
  intact &= count <= rest.size();
  if (!intact)
    return {};
  llvm::StringRef front = rest.take_front(count);
  rest = rest.drop_front(count);
  return front;
}

size_t Reader::takeLength() {
  uint32_t length = 0;
  get(length);
  return length;
}

void Reader::get(Tensor &tensor) {
  ElementType type;
  Shape shape;
  read(type, shape);
  std::optional<int64_t> count = checkedElements(shape);
  intact &= count.has_value();
  llvm::StringRef bytes = take(count.value_or(0) * storageBytes(type.width));
  if (!intact)
    return;
  tensor = Tensor(type, shape);
  llvm::copy(llvm::arrayRefFromStringRef(bytes), tensor.bytes().begin());
  uint8_t isFullyWritten = 1;
  get(isFullyWritten);
  if (!isFullyWritten)
    for (auto [cell, isWritten] : llvm::enumerate(take(tensor.size())))
      if (!isWritten)
        tensor.markUnwritten(cell);
}

std::string encodeError(llvm::Error error) {
  std::string bytes;
  llvm::handleAllErrors(
      std::move(error),
      [&](const Breakdown &found) {
        bytes = encode(ErrorType::Breakdown, found.finding);
      },
      [&](const LocatedError &located) {
        bytes =
            encode(located.isA(Unsupported::classID()) ? ErrorType::Unsupported
                   : located.isA(Refusal::classID())   ? ErrorType::Refusal
                                                       : ErrorType::CouldNotRun,
                   located.location, located.text);
      },
      [&](const llvm::ErrorInfoBase &other) {
        bytes = encode(ErrorType::CouldNotRun, Location(), other.message());
      });
  return bytes;
}

llvm::Error decodeError(llvm::StringRef bytes) {
  Reader reader(bytes);
  ErrorType type = ErrorType::CouldNotRun;
  reader.read(type);
  if (Finding finding{}; type == ErrorType::Breakdown && reader.read(finding))
    return breakdown(std::move(finding));
  Location location;
  std::string text;
  if (!reader.read(location, text))
    return couldNotRun({}, "the worker's answer is garbled");
  auto *make = type == ErrorType::Unsupported ? unsupported
               : type == ErrorType::Refusal   ? refuse
                                              : couldNotRun;
  return make(std::move(location), text);
}

} // namespace bittrue::wire
