// The binary form in which values pass between two processes of one build.
#pragma once

#include "data/Outcome.h"

#include <cstring>

namespace bittrue::wire {

/// Each names the members of a record that travel, for writing and reading.
inline auto members(Port &v) {
  return std::tie(v.name, v.form, v.type, v.shape);
}
inline auto members(Signature &v) { return std::tie(v.arguments, v.results); }
inline auto members(Printed &v) { return std::tie(v.format, v.values); }
inline auto members(Outcome &v) {
  return std::tie(v.status, v.outputs, v.printed, v.finding, v.globals);
}

template <typename T>
concept Record = requires(T value) { members(value); };
template <typename T>
concept Sequence = requires(T value) { value.begin(); };
/// Travels as its bytes.
template <typename T>
concept Plain = std::is_trivially_copyable_v<T> && !Sequence<T>;

class Writer {
public:
  template <typename... Values>
  void write(const Values &...values) {
    (put(values), ...);
  }

  std::string bytes;

private:
  void put(const Plain auto &value) {
    bytes.append(reinterpret_cast<const char *>(&value), sizeof(value));
  }
  template <Record T>
  void put(const T &record) {
    std::apply([&](auto &...fields) { write(fields...); },
               members(const_cast<T &>(record)));
  }
  template <Sequence T>
  void put(const T &items) {
    put(static_cast<uint32_t>(items.size()));
    if constexpr (std::is_convertible_v<T, llvm::StringRef>)
      bytes += llvm::StringRef(items);
    else
      for (const auto &item : items)
        put(item);
  }
  template <typename T>
  void put(const std::optional<T> &value) {
    put(value.has_value());
    if (value)
      put(*value);
  }
  void put(const std::pair<const std::string, Tensor> &named) {
    write(named.first, named.second);
  }
  void put(const Tensor &tensor);
  // These two go in their stored form.
  void put(const Finding &finding);
  void put(const Location &location);
};

/// Native code may have scribbled on the writer, so no length is trusted.
class Reader {
public:
  explicit Reader(llvm::StringRef bytes) : rest(bytes) {}

  /// False if the bytes ran out or made no sense, now or earlier.
  template <typename... Values>
  bool read(Values &...values) {
    (get(values), ...);
    return intact;
  }
  bool atEnd() const { return rest.empty(); }

private:
  /// Empty, and the reader spoilt, if there are fewer than `count` bytes.
  llvm::StringRef take(size_t count);
  size_t takeLength();

  void get(Plain auto &value) {
    if (llvm::StringRef bytes = take(sizeof(value)); intact)
      std::memcpy(&value, bytes.data(), sizeof(value));
  }
  void get(Record auto &record) {
    std::apply([&](auto &...fields) { read(fields...); }, members(record));
  }
  void get(Sequence auto &items) {
    items.clear();
    for (size_t left = takeLength(); left && intact; --left)
      get(items.emplace_back());
  }
  template <typename T>
  void get(std::optional<T> &value) {
    uint8_t present = 0;
    get(present);
    if (present)
      get(value.emplace());
  }
  /// Points into the bytes being read.
  void get(llvm::StringRef &text) { text = take(takeLength()); }
  void get(std::string &text) { text = take(takeLength()); }
  void get(std::map<std::string, Tensor> &named);
  void get(Tensor &tensor);
  void get(Finding &finding);
  void get(Location &location);

  llvm::StringRef rest;
  bool intact = true;
};

template <typename... Values>
std::string encode(const Values &...values) {
  Writer writer;
  writer.write(values...);
  return std::move(writer.bytes);
}

/// An error of support/Error.h keeps its type. Any other becomes a CouldNotRun.
std::string encodeError(llvm::Error error);
llvm::Error decodeError(llvm::StringRef bytes);

/// How many elements a tensor of this shape has; none if a size is negative or
/// they are more than a buffer may hold.
std::optional<int64_t> checkedElements(llvm::ArrayRef<int64_t> shape);

} // namespace bittrue::wire
