// Ports, tensors and files for the tests of data.
#pragma once

#include "data/DataSet.h"
#include "data/Json.h"

#include "llvm/Support/FileSystem.h"

#include <gmock/gmock.h>

#include <fstream>

namespace bittrue::fixtures {

inline const ElementType i8 = ElementType::integer(8, true);
inline const ElementType u8 = ElementType::integer(8, false);
inline const ElementType i32 = ElementType::integer(32, true);
inline const ElementType f32 = ElementType::floating(32);
inline const ElementType f64 = ElementType::floating(64);

/// Arguments named `arg0`, `arg1`, ...; those with a shape are memrefs.
inline Signature taking(llvm::ArrayRef<std::pair<ElementType, Shape>> ports) {
  Signature signature;
  for (auto [index, port] : llvm::enumerate(ports))
    signature.arguments.push_back(
        {"arg" + std::to_string(index),
         port.second.empty() ? Port::Form::Scalar : Port::Form::Memref,
         port.first, port.second});
  return signature;
}

inline Tensor withBits(ElementType type, const Shape &shape,
                       const std::vector<BigInt> &cells) {
  Tensor tensor(type, shape);
  for (auto [index, bits] : llvm::enumerate(cells))
    tensor.setBits(index, bits);
  return tensor;
}

inline std::string show(const Tensor &tensor) {
  return formatJson(toJson(tensor));
}

inline std::string show(const Trial &trial) {
  std::string text;
  for (const Tensor &tensor : trial)
    text += (text.empty() ? "" : " ") + show(tensor);
  return text;
}

/// A test with a folder of its own.
class DataFiles : public testing::Test {
protected:
  void SetUp() override {
    ASSERT_FALSE(llvm::sys::fs::createUniqueDirectory("bittrue-data", folder));
  }
  void TearDown() override {
    EXPECT_FALSE(llvm::sys::fs::remove_directories(folder));
  }

  std::string path(llvm::StringRef name) const {
    return (folder + "/" + name).str();
  }
  std::string save(llvm::StringRef name, const std::string &bytes) const {
    std::ofstream(path(name), std::ios::binary) << bytes;
    return path(name);
  }

  /// The calls as JSON, or the error less the folder's name.
  std::string read(const std::vector<std::string> &flags,
                   const Signature &signature) {
    warnings.clear();
    auto calls = readCalls({flags}, signature, warnings);
    if (calls)
      return llvm::join(
          llvm::map_range(*calls, [](const Trial &call) { return show(call); }),
          " | ");
    std::string message = toString(calls.takeError());
    llvm::StringRef rest = message;
    rest.consume_front(path(""));
    return rest.str();
  }
  /// The same for a file that holds the only argument.
  std::string read(llvm::StringRef name, const std::string &bytes,
                   ElementType type, const Shape &shape) {
    return read({"arg0=" + save(name, bytes)}, taking({{type, shape}}));
  }

  llvm::SmallString<64> folder;
  std::vector<Note> warnings;
};

} // namespace bittrue::fixtures
