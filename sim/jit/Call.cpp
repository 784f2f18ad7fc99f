#include "sim/jit/Call.h"

#include "sim/jit/Host.h"
#include "sim/jit/Strided.h"
#include "sim/jit/dialect/Runtime.h"
#include "sim/worker/Wire.h"
#include "support/Limits.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/MathExtras.h"

#include <bit>

namespace bittrue {
namespace {

using Frame = llvm::SmallVector<int64_t, 64>;

/// Enough for any `memref.assume_alignment` that a vector unit has use for.
constexpr size_t argumentAlignment = 128;

size_t wordsOf(const Port &port) {
  return port.form == Port::Form::Scalar
             ? frameWords(port.type.width)
             : StridedBuffer::descriptorWords(port.shape.size());
}

bool fits(const Tensor &tensor, const Port &port) {
  return tensor.type().width == port.type.width &&
         llvm::equal(port.shape, tensor.shape(), [](int64_t want, int64_t got) {
           return want == dynamicSize || want == got;
         });
}

/// Gives each dynamic stride the smallest value that keeps the elements apart.
/// Returns how far the elements reach from the first, in either direction.
uint64_t completeStrides(Shape &strides, llvm::ArrayRef<int64_t> sizes) {
  uint64_t reach = 1;
  auto cover = [&](size_t dimension) {
    reach = llvm::SaturatingMultiplyAdd<uint64_t>(
        std::max<int64_t>(sizes[dimension] - 1, 0),
        std::abs(strides[dimension]), reach);
  };
  for (size_t dimension = 0; dimension < sizes.size(); ++dimension)
    if (strides[dimension] != dynamicSize)
      cover(dimension);
  for (size_t dimension = sizes.size(); dimension--;)
    if (strides[dimension] == dynamicSize) {
      strides[dimension] = std::min<uint64_t>(reach, INT64_MAX);
      cover(dimension);
    }
  return reach;
}

Shape rowMajorStrides(llvm::ArrayRef<int64_t> sizes) {
  Shape strides(sizes.size(), dynamicSize);
  completeStrides(strides, sizes);
  return strides;
}

void pushScalar(Frame &frame, const Tensor &scalar) {
  size_t at = frame.size(), words = frameWords(scalar.type().width);
  frame.resize(at + words);
  std::memcpy(&frame[at], scalar.bytes().data(),
              std::min<size_t>(scalar.stride(), words * 8));
}

/// False if the layout spreads the elements over too much memory.
bool pushBuffer(Frame &frame, const Tensor &tensor, ArgumentLayout layout) {
  const Shape &sizes = tensor.shape();
  int64_t offset = layout.offset == dynamicSize ? 0 : layout.offset;
  uint64_t reach = llvm::SaturatingAdd<uint64_t>(
      completeStrides(layout.strides, sizes), std::abs(offset));
  if (reach > limits::memoryBytes / tensor.stride())
    return false;
  size_t after = reach * tensor.stride();
  bool goesBack = offset < 0 ||
                  llvm::any_of(layout.strides, [](int64_t s) { return s < 0; });
  size_t before = goesBack ? llvm::alignTo(after, argumentAlignment) : 0;
  auto allocated = std::bit_cast<int64_t>(
      host::allocate(argumentAlignment + before + after));

  size_t at = frame.size();
  int64_t aligned = llvm::alignTo(allocated + before, argumentAlignment);
  frame.append({allocated, aligned, offset});
  frame.append(sizes);
  frame.append(layout.strides);
  copyElements(
      {const_cast<uint8_t *>(tensor.bytes().data()), sizes,
       rowMajorStrides(sizes)},
      StridedBuffer::fromDescriptor(&frame[at], sizes.size(), tensor.stride()),
      tensor.stride());
  return true;
}

Tensor readPort(const int64_t *words, const Port &port) {
  size_t stride = storageBytes(port.type.width);
  Tensor tensor;
  if (port.form == Port::Form::Scalar) {
    tensor = Tensor(port.type, {});
    std::memcpy(tensor.bytes().data(), words,
                std::min(stride, wordsOf(port) * 8));
  } else {
    auto buffer =
        StridedBuffer::fromDescriptor(words, port.shape.size(), stride);
    if (!wire::checkedElements(buffer.sizes))
      host::die(port.name + " came back with a negative or enormous size");
    tensor = Tensor(port.type, buffer.sizes);
    copyElements(
        buffer,
        {tensor.bytes().data(), buffer.sizes, rowMajorStrides(buffer.sizes)},
        stride);
  }
  tensor.clearPadding();
  return tensor;
}

llvm::Error pushArguments(Frame &frame, const Callee &callee,
                          const Trial &trial) {
  if (!llvm::equal(trial, callee.signature.arguments, fits))
    return refuse({}, "an input does not have the types and shapes of the "
                      "function's arguments");
  for (auto [tensor, port, layout] :
       llvm::zip(trial, callee.signature.arguments, callee.layouts)) {
    if (port.form == Port::Form::Scalar)
      pushScalar(frame, tensor);
    else if (!pushBuffer(frame, tensor, layout))
      return refuse({}, port.name + " with its layout takes more than " +
                            llvm::Twine(limits::memoryBytes >> 20) + " MiB");
  }
  return llvm::Error::success();
}

std::vector<Tensor> readOutputs(const Signature &signature,
                                const int64_t *arguments,
                                const int64_t *results) {
  std::vector<Tensor> outputs;
  for (const Port &port : signature.results) {
    outputs.push_back(readPort(results, port));
    results += wordsOf(port);
  }
  for (const Port &port : signature.arguments) {
    if (port.form == Port::Form::Memref)
      outputs.push_back(readPort(arguments, port));
    arguments += wordsOf(port);
  }
  return outputs;
}

} // namespace

llvm::Expected<Outcome> callOnce(const Callee &callee, const Trial &trial,
                                 std::chrono::nanoseconds *elapsed,
                                 bool keepsState) {
  llvm::scope_exit cleanUp([] { host::freeEverything(); });
  Frame arguments, results;
  if (llvm::Error error = pushArguments(arguments, callee, trial))
    return error;
  for (const Port &port : callee.signature.results)
    results.append(wordsOf(port), 0);

  runtime::TrialRecord record = runtime::runTrial(keepsState, [&] {
    auto start = std::chrono::steady_clock::now();
    host::callCompiled(callee.entry, arguments.data(), results.data(),
                       int64_t{keepsState});
    if (elapsed)
      *elapsed += std::chrono::steady_clock::now() - start;
  });
  if (record.finding)
    return Outcome{.status = Outcome::Status::Failed,
                   .printed = std::move(record.printed),
                   .finding = std::move(record.finding)};
  return Outcome{.outputs = readOutputs(callee.signature, arguments.data(),
                                        results.data()),
                 .printed = std::move(record.printed)};
}

} // namespace bittrue
