// The JSON form of records that are kept in a file or sent to a worker. A
// record lists its members once, in a `fields`, for writing and for reading.
// The JSON report has a finding's keys from here too.
#pragma once

#include "support/Explanation.h"
#include "support/Finding.h"
#include "support/JsonText.h"

#include "llvm/Support/FormatVariadic.h"

#include <map>
#include <set>
#include <utility>

namespace bittrue::stored {

using llvm::json::Value;

void fields(Location &place, auto &&field) {
  field("file", place.file);
  field("line", place.line);
  field("column", place.column);
}
void fields(Note &note, auto &&field) {
  field("message", note.message);
  field("location", note.location);
}
void fields(NamedValue &named, auto &&field) {
  field("name", named.name);
  field("value", named.value);
  field("real", named.real);
}
void fields(Example &example, auto &&field) {
  field("inputs", example.inputs);
  field("cell", example.cell);
  field("answers", example.answers);
  field("sample", example.sample);
  field("earlier", example.earlier);
}
void fields(Reading &reading, auto &&field) {
  field("name", reading.name);
  field("number", reading.number);
  field("bits", reading.bits);
}
void fields(Step &step, auto &&field) {
  field("location", step.location);
  field("source", step.source);
  field("op", step.op);
  field("label", step.label);
  field("context", step.context);
  field("operands", step.operands);
  field("results", step.results);
}
void fields(DifferenceMap &map, auto &&field) {
  field("shape", map.shape);
  field("differing", map.differing);
  field("rows", map.rows);
}
void fields(Mend &mend, auto &&field) {
  field("description", mend.description);
  field("line", mend.line);
  field("text", mend.text);
}
void fields(Explanation &why, auto &&field) {
  field("steps", why.steps);
  field("diverges", why.diverges);
  field("program", why.program);
  field("counterpart", why.counterpart);
  field("omitted", why.omitted);
  field("cause", why.cause);
  field("remark", why.remark);
  field("output", why.output);
  field("map", why.map);
  field("before", why.before);
  field("after", why.after);
  field("mends", why.mends);
}
void fields(Finding &finding, auto &&field) {
  field("kind", finding.kind);
  field("severity", finding.severity);
  field("rule", finding.rule);
  field("message", finding.message);
  field("location", finding.location);
  field("notes", finding.notes);
  field("fix", finding.fix);
  field("example", finding.example);
  field("explanation", finding.explanation);
  field("pass", finding.pass);
  field("reproducer", finding.reproducer);
}

/// An enum is stored by name, and has a `lastOf` that gives its last value.
constexpr auto lastOf(Finding::Kind) { return Finding::Kind::Timeout; }
constexpr auto lastOf(Finding::Severity) { return Finding::Severity::Error; }

template <class T>
concept Optional = requires(T value) { value.has_value(); };
template <class T>
concept Shared = requires(T value) { value.use_count(); };
template <class T>
concept Map = requires { typename T::mapped_type; };
template <class T>
concept List = requires(T value) { value.begin(); };

template <class T>
Value encode(const T &value) {
  if constexpr (std::is_same_v<T, Value>) {
    // As text, since LLVM would lose the sign of a zero.
    return formatJson(value);
  } else if constexpr (std::is_same_v<T, std::string>) {
    return llvm::json::isUTF8(value) ? value : llvm::json::fixUTF8(value);
  } else if constexpr (std::is_arithmetic_v<T>) {
    return value;
  } else if constexpr (std::is_enum_v<T>) {
    return toString(value);
  } else if constexpr (Optional<T> || Shared<T>) {
    return value ? encode(*value) : nullptr;
  } else if constexpr (Map<T>) {
    llvm::json::Object object;
    for (const auto &[key, item] : value)
      object[key] = encode(item);
    return object;
  } else if constexpr (List<T>) {
    llvm::json::Array list;
    for (const auto &item : value)
      list.push_back(encode(item));
    return list;
  } else {
    llvm::json::Object object;
    fields(const_cast<T &>(value), [&](const char *key, const auto &member) {
      object[key] = encode(member);
    });
    return object;
  }
}

/// A value for `decode` to fill.
template <class T>
T blank() {
  if constexpr (std::is_same_v<T, Value>)
    return nullptr;
  else if constexpr (std::is_same_v<T, NamedValue>)
    return {"", nullptr};
  else
    return T();
}

/// LLVM's `fromJSON` wraps a number that does not fit, and its `getAsInteger`
/// overflows on the double 2^63.
template <class T>
bool decodeInteger(const Value &json, T &value) {
  auto take = [&](auto number) {
    if (!number || !std::in_range<T>(*number))
      return false;
    value = static_cast<T>(*number);
    return true;
  };
  return take(json.getAsUINT64()) ||
         (json.getAsNumber() < 0x1p63 && take(json.getAsInteger()));
}

/// False if the JSON has another form. A member that it lacks stays as it is.
template <class T>
bool decode(const Value &json, T &value) {
  bool isRead = true;
  if constexpr (std::is_same_v<T, Value>) {
    auto text = json.getAsString();
    std::optional<Value> parsed = text ? parseJson(*text) : std::nullopt;
    isRead = parsed.has_value();
    value = std::move(parsed).value_or(nullptr);
  } else if constexpr (std::is_integral_v<T> && !std::is_same_v<T, bool>) {
    return decodeInteger(json, value);
  } else if constexpr (std::is_same_v<T, std::string> ||
                       std::is_arithmetic_v<T>) {
    llvm::json::Path::Root root;
    return llvm::json::fromJSON(json, value, root);
  } else if constexpr (std::is_enum_v<T>) {
    for (int each = 0; each <= static_cast<int>(lastOf(value)); ++each) {
      value = static_cast<T>(each);
      if (json.getAsString() == toString(value))
        return true;
    }
    return false;
  } else if constexpr (Shared<T>) {
    auto made =
        std::make_shared<std::remove_const_t<typename T::element_type>>();
    value = json.getAsNull() ? nullptr : made;
    return !value || decode(json, *made);
  } else if constexpr (Optional<T>) {
    value.reset();
    return json.getAsNull() ||
           decode(json, value.emplace(blank<typename T::value_type>()));
  } else if constexpr (Map<T>) {
    if (!json.getAsObject())
      return false;
    for (const auto &[key, item] : *json.getAsObject())
      isRead &= decode(item, value[key.str()]);
  } else if constexpr (List<T>) {
    if (!json.getAsArray())
      return false;
    value.clear();
    for (const Value &item : *json.getAsArray()) {
      auto element = blank<typename T::value_type>();
      isRead &= decode(item, element);
      value.insert(value.end(), std::move(element));
    }
  } else {
    if (!json.getAsObject())
      return false;
    fields(value, [&](const char *key, auto &member) {
      if (const Value *item = json.getAsObject()->get(key))
        isRead &= decode(*item, member);
    });
  }
  return isRead;
}

template <class T>
std::string toText(const T &value) {
  return llvm::formatv("{0}", encode(value));
}

template <class T>
bool fromText(llvm::StringRef text, T &value) {
  auto json = parseJson(text);
  return json && decode(*json, value);
}

} // namespace bittrue::stored
