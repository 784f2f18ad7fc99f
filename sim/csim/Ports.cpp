#include "sim/csim/Ports.h"

#include "sim/csim/Faults.h"
#include "sim/csim/Protocol.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <cstring>

using csim::Element;
using csim::Parameter;
using csim::Record;

namespace bittrue {
namespace {

std::optional<ElementType> typeOf(const Element &element) {
  if (element.width <= 0 || element.width > 8 * element.bytes)
    return std::nullopt;
  switch (element.kind) {
  case Element::Integer:
    return ElementType::integer(element.width, element.isSigned);
  case Element::Fixed:
    return ElementType::fixed(element.width, element.fraction,
                              element.isSigned);
  case Element::Float:
    return ElementType::floating(element.width);
  case Element::BFloat:
    return ElementType::bfloat();
  default:
    return std::nullopt;
  }
}

/// Whether bits that mean something as `a` mean the same as `b`, but for the
/// width and sign of integers.
bool isCompatible(const ElementType &a, const ElementType &b) {
  if (a.isFloat() || b.isFloat())
    return a.kind == b.kind && a.width == b.width;
  return a.fraction == b.fraction;
}

template <typename Plain>
void append(std::string &to, const Plain &value) {
  to.append(reinterpret_cast<const char *>(&value), sizeof value);
}

template <typename Plain>
bool take(llvm::StringRef &from, Plain &value) {
  if (from.size() < sizeof value)
    return false;
  std::memcpy(&value, from.data(), sizeof value);
  from = from.drop_front(sizeof value);
  return true;
}

/// Makes the bits from `width` up repeat the one below, or zero.
void extend(uint8_t *bytes, size_t size, unsigned width, bool isSigned) {
  unsigned last = (width - 1) / 8, top = (width - 1) % 8;
  uint8_t fill = isSigned && (bytes[last] >> top & 1) ? 0xFF : 0;
  uint8_t above = 0xFE << top;
  bytes[last] = (bytes[last] & ~above) | (fill & above);
  std::fill(bytes + last + 1, bytes + size, fill);
}

/// Appends the elements as C++ holds them. A wider C++ type gets the number
/// that the port's sign makes of the bits.
void appendElements(std::string &to, const Tensor &value, bool isSigned,
                    const Element &element) {
  size_t start = to.size(), size = element.bytes, stride = value.stride();
  if (size == stride && value.type().width == 8 * size &&
      element.width == 8 * element.bytes) {
    to += llvm::toStringRef(value.bytes());
    return;
  }
  to.resize(start + value.size() * size);
  auto *cell = reinterpret_cast<uint8_t *>(to.data() + start);
  unsigned width = value.type().width;
  for (size_t index = 0; index < value.size(); ++index, cell += size) {
    std::memcpy(cell, &value.bytes()[index * stride], std::min(size, stride));
    if (width < static_cast<unsigned>(element.width))
      extend(cell, size, width, isSigned);
    else
      extend(cell, size, element.width, element.isSigned);
  }
}

std::optional<Tensor> takeTensor(llvm::StringRef &from, const Record &record) {
  std::optional<ElementType> type = typeOf(record.element);
  if (!type || record.rank < 0 || record.rank > csim::maxRank)
    return std::nullopt;
  Shape shape(record.rank);
  int64_t bytes = record.element.bytes;
  for (int64_t &size : shape)
    if (!take(from, size) || size < 0 || llvm::MulOverflow(bytes, size, bytes))
      return std::nullopt;
  if (bytes != record.bytes || from.size() < static_cast<size_t>(bytes))
    return std::nullopt;
  Tensor value(*type, shape);
  size_t size = record.element.bytes, stride = value.stride();
  if (size == stride)
    std::copy_n(from.bytes_begin(), bytes, value.bytes().begin());
  else
    for (size_t index = 0; index < value.size(); ++index)
      std::memcpy(&value.bytes()[index * stride], from.data() + index * size,
                  std::min(size, stride));
  value.clearPadding();
  from = from.drop_front(bytes);
  return value;
}

Shape withoutOnes(llvm::ArrayRef<int64_t> sizes) {
  Shape shape(sizes);
  llvm::erase(shape, 1);
  return shape;
}

std::string extentsOf(llvm::ArrayRef<int64_t> sizes) {
  return llvm::formatv("[{0:$(][)}]",
                       llvm::make_range(sizes.begin(), sizes.end()));
}

} // namespace

const Port &Ports::port(size_t number) const {
  const auto &[arguments, results] = interface->signature;
  return number < arguments.size() ? arguments[number]
                                   : results[number - arguments.size()];
}

Location Ports::placeOf(size_t index) const {
  const csim::Declared &declared = interface->declared;
  return index < declared.parameters.size()
             ? locationOf(declared.parameters[index].site, declared)
                   .value_or(interface->location)
             : interface->location;
}

llvm::ArrayRef<int64_t> Ports::declaredSizes(size_t index) const {
  if (index >= interface->declared.parameters.size())
    return {};
  return interface->declared.parameters[index].sizes;
}

llvm::Error Ports::assignParameters() {
  const auto &[arguments, results] = interface->signature;
  size_t count = parameters.size() - 1, all = arguments.size() + results.size();
  bool returns = parameters.back().element.kind != Element::Void;
  // Frontends give no parameter to a result that already has one.
  bool skipsRepeats = count + returns < all;
  std::vector<size_t> numbers, parameterOf;
  for (size_t number = 0; number < all; ++number) {
    std::optional<size_t> repeated;
    if (skipsRepeats && number >= arguments.size())
      repeated = interface->repeats[number - arguments.size()];
    parameterOf.push_back(repeated ? parameterOf[*repeated] : numbers.size());
    if (!repeated)
      numbers.push_back(number);
  }
  bool usesReturn = returns && numbers.size() == count + 1 &&
                    numbers.back() >= arguments.size();
  if (numbers.size() != count && !usesReturn)
    return refuse(interface->location,
                  llvm::formatv("'{0}' has {1} parameter(s), but the IR has "
                                "{2} argument(s) and {3} result(s)",
                                interface->top, count, arguments.size(),
                                results.size()));
  carried.assign(numbers.begin(), numbers.end());
  carried.resize(parameters.size());
  for (size_t number = arguments.size(); number < all; ++number)
    outputs.emplace_back(parameterOf[number], port(number).type);
  for (auto [number, argument] : llvm::enumerate(arguments))
    if (argument.form == Port::Form::Memref)
      outputs.emplace_back(number, argument.type);
  llvm::append_range(wanted, llvm::make_first_range(outputs));
  llvm::sort(wanted);
  wanted.erase(llvm::unique(wanted), wanted.end());
  return llvm::Error::success();
}

llvm::Error Ports::checkParameter(size_t index) const {
  const Parameter &parameter = parameters[index];
  const Port &port = this->port(*carried[index]);
  bool isReturn = index + 1 == parameters.size();
  bool isResult = *carried[index] >= interface->signature.arguments.size();
  auto mismatch = [&](const llvm::Twine &why) {
    std::string which = isReturn ? "the return value"
                                 : "parameter " + std::to_string(index + 1);
    return refuse(placeOf(index), which + " of '" + interface->top +
                                      "' cannot be " + port.name +
                                      " of the IR: " + why);
  };
  std::optional<ElementType> type = typeOf(parameter.element);
  if (!type)
    return mismatch("its type is no number and no array of numbers");
  if (!isCompatible(*type, port.type))
    return mismatch("it is " + toString(*type) + ", not " +
                    toString(port.type));
  if (parameter.passing >= Parameter::View)
    return llvm::Error::success();
  if (isResult && !isReturn && parameter.passing == Parameter::Value)
    return mismatch("it is passed by value, so no result can come out of it");
  if (port.shape.size() > csim::maxRank)
    return mismatch("that has too many dimensions");
  bool isPointer = parameter.passing == Parameter::Pointer;
  if (isResult && llvm::is_contained(port.shape, dynamicSize))
    return mismatch("the size of that is not known before the call");
  if (llvm::Error error = checkDeclaredSize(index))
    return error;
  if (isPointer && parameter.cells == 1)
    return llvm::Error::success();
  llvm::ArrayRef<int64_t> known = port.shape;
  known = known.drop_front(isPointer && !known.empty());
  if (llvm::is_contained(known, dynamicSize))
    return mismatch("it has a fixed size, and that has not");
  int64_t cells = llvm::product_of(known, int64_t{1});
  if (cells != parameter.cells)
    return mismatch(llvm::formatv("{0} {1} element(s), not {2}",
                                  isPointer ? "its rows have" : "it has",
                                  parameter.cells, cells));
  return llvm::Error::success();
}

/// C++ forgets an array's first size, but HLS makes the memory by it.
llvm::Error Ports::checkDeclaredSize(size_t index) const {
  llvm::ArrayRef<int64_t> sizes = declaredSizes(index);
  const Port &port = this->port(*carried[index]);
  if (sizes.empty() || llvm::is_contained(port.shape, dynamicSize))
    return llvm::Error::success();
  // Dimensions may be joined, as in a flat array.
  Shape declared = withoutOnes(sizes), wanted = withoutOnes(port.shape);
  if (declared.size() == wanted.size()
          ? declared == wanted
          : llvm::product_of(declared, int64_t{1}) ==
                llvm::product_of(wanted, int64_t{1}))
    return llvm::Error::success();
  return breakdown(
      {.kind = Finding::Kind::Mismatch,
       .rule = "port-size",
       .message = llvm::formatv(
           "the C++ declares '{0}{1}', but {2} of the IR is {3}",
           interface->declared.parameters[index].name, extentsOf(sizes),
           port.name, port.shape.empty() ? "a scalar" : extentsOf(port.shape)),
       .location = placeOf(index),
       .notes = {{"the IR has it here", port.location}},
       .fix = "declare the IR's size, since HLS makes the memory by this one"});
}

llvm::Expected<Ports> Ports::match(const Interface &interface,
                                   std::vector<Parameter> parameters) {
  Ports ports(interface, std::move(parameters));
  if (llvm::Error error = ports.assignParameters())
    return error;
  for (auto [index, number] : llvm::enumerate(ports.carried))
    if (number)
      if (llvm::Error error = ports.checkParameter(index))
        return error;
  return ports;
}

void Ports::encode(const Trial &trial, const Garbage &garbage,
                   std::string &request) const {
  append(request, garbage);
  for (auto [index, parameter] : llvm::enumerate(parameters)) {
    std::optional<size_t> number = carried[index];
    bool isGiven = number && *number < trial.size();
    llvm::ArrayRef<int64_t> shape;
    if (isGiven)
      shape = trial[*number].shape();
    else if (number && parameter.passing != Parameter::ViewResult)
      shape = port(*number).shape;
    bool isWanted = llvm::binary_search(wanted, index);
    llvm::ArrayRef<int64_t> sizes = declaredSizes(index);
    int64_t mostCells =
        sizes.empty() ? INT64_MAX : llvm::product_of(sizes, int64_t{1});
    append(request, csim::PortRequest{static_cast<int32_t>(shape.size()),
                                      isGiven, isWanted, mostCells});
    for (int64_t size : shape)
      append(request, size);
    if (isGiven)
      appendElements(request, trial[*number], port(*number).type.isSigned,
                     parameter.element);
  }
}

std::optional<Outcome> Ports::decode(llvm::StringRef reply) const {
  Outcome outcome;
  llvm::SmallVector<Tensor, 4> returned;
  for (Record record{}; take(reply, record);) {
    if (record.kind == Record::Print || record.kind == Record::FormattedPrint) {
      outcome.printed.emplace_back();
      if (record.kind == Record::FormattedPrint)
        outcome.printed.back().format = reply.take_front(record.bytes).str();
      reply = reply.substr(record.bytes);
      continue;
    }
    std::optional<Tensor> value = takeTensor(reply, record);
    if (!value || (record.kind != Record::Output && outcome.printed.empty()))
      return std::nullopt;
    if (record.kind == Record::Output)
      returned.push_back(std::move(*value));
    else
      outcome.printed.back().values.push_back(std::move(*value));
  }
  if (returned.size() != wanted.size())
    return std::nullopt;
  for (auto [parameter, type] : outputs) {
    outcome.outputs.push_back(
        returned[llvm::lower_bound(wanted, parameter) - wanted.begin()]);
    if (!interface->isUsers)
      outcome.outputs.back().reinterpret(type);
  }
  return outcome;
}

} // namespace bittrue
