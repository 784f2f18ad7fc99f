#include "sim/transform/PortMap.h"

#include "sim/transform/Layouts.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <set>

namespace bittrue {
namespace {

bool isStatic(const Shape &shape) {
  return !llvm::is_contained(shape, dynamicSize);
}

std::string describe(const Port &port) {
  std::string text = toString(port.type);
  for (int64_t size : port.shape)
    text += '[' + (size == dynamicSize ? "?" : std::to_string(size)) + ']';
  return text;
}

/// Whether `after` holds every value of `before`, with the same bits.
bool holds(const ElementType &before, const ElementType &after) {
  if (before.isFloat() || after.isFloat())
    return before.kind == after.kind && before.width == after.width;
  return after.width >= before.width &&
         (after.kind == ElementType::Kind::Integer ||
          after.fraction == before.fraction);
}

/// Whether a size was at most forgotten.
bool isSameShape(const Shape &before, const Shape &after) {
  return llvm::equal(before, after, [](int64_t was, int64_t is) {
    return was == is || is == dynamicSize;
  });
}

/// Whether the one shape only joins or only splits the other's dimensions.
bool isRegrouped(const Shape &before, const Shape &after) {
  if (!isStatic(before) || !isStatic(after))
    return false;
  auto strides = [](const Shape &shape) {
    std::set<int64_t> all = {1};
    int64_t cells = 1;
    for (int64_t size : llvm::reverse(shape))
      all.insert(cells *= size);
    return all;
  };
  std::set<int64_t> was = strides(before), is = strides(after);
  return llvm::product_of(before, int64_t{1}) ==
             llvm::product_of(after, int64_t{1}) &&
         (std::ranges::includes(was, is) || std::ranges::includes(is, was));
}

/// Whether each integer became narrower ones, along new last axes.
bool isSplit(const Port &before, const Port &after) {
  size_t rank = before.shape.size();
  if (before.type.isFloat() || after.type.isFloat() ||
      after.shape.size() <= rank || after.type.width >= before.type.width)
    return false;
  Shape outer(llvm::ArrayRef(after.shape).take_front(rank));
  Shape parts(llvm::drop_begin(after.shape, rank));
  return isSameShape(before.shape, outer) && isStatic(parts) &&
         llvm::product_of(parts, int64_t{after.type.width}) ==
             before.type.width;
}

/// Whether several elements now share each integer: of one row for them all, or
/// along the last axis.
bool isPacked(const Port &before, const Port &after) {
  if (before.form == Port::Form::Scalar || after.type.isFloat() ||
      after.type.width % before.type.width || !isStatic(before.shape) ||
      before.shape == after.shape || before.shape.empty())
    return false;
  int64_t share = after.type.width / before.type.width;
  Shape rows = before.shape;
  rows.back() /= share;
  return share > 1 &&
         (after.shape ==
              Shape{llvm::divideCeilSigned(
                  llvm::product_of(before.shape, int64_t{1}), share)} ||
          (after.shape == rows && before.shape.back() % share == 0));
}

/// The bits of `from` in a row, as elements of a width that divides theirs or
/// that theirs divides. Bits past the end of `from` are zero.
Tensor recut(const Tensor &from, const ElementType &type, const Shape &shape) {
  Tensor to(type, shape);
  unsigned piece = std::min(from.type().width, type.width);
  size_t inSource = from.type().width / piece, inResult = type.width / piece;
  for (size_t index = 0; index < to.size(); ++index) {
    BigInt bits = 0;
    bool isWritten = true;
    for (size_t part = 0, at = index * inResult;
         part < inResult && at / inSource < from.size(); ++part, ++at) {
      isWritten &= from.isWritten(at / inSource);
      bits |= from.bits(at / inSource) >> (at % inSource * piece)
                                              << (part * piece);
    }
    if (isWritten)
      to.setBits(index, bits);
    else
      to.markUnwritten(index);
  }
  return to;
}

/// Copies an element, extended by the sign of `from` or cut to fit.
void copyElement(const Tensor &from, size_t source, Tensor &to, size_t target) {
  if (!from.isWritten(source))
    to.markUnwritten(target);
  else
    to.setBits(target, from.integer(source));
}

Tensor withType(Tensor value, const ElementType &type) {
  value.reinterpret(type);
  return value;
}

class Mapper {
public:
  Mapper(const Kernel &before, const Kernel &after)
      : before(before), after(after) {}

  llvm::Expected<PortMap> map() {
    const Signature &was = before.declared, &is = after.declared;
    size_t added = is.arguments.size() - was.arguments.size();
    // A vector stays a result, as a scalar does.
    std::vector<Port> results = was.results;
    for (Port &port : results)
      if (isVectorPort(before, port))
        port.form = Port::Form::Scalar;
    std::optional<std::vector<bool>> moved = movedResults(results, added);
    if (!moved || is.results.size() + added != was.results.size())
      return refuse(
          after.location,
          llvm::formatv("cannot match the ports of @{0}: it had {1} arguments "
                        "and {2} results, and after the transformation has {3} "
                        "and {4}",
                        before.top, was.arguments.size(), was.results.size(),
                        is.arguments.size(), is.results.size()));

    PortMap map;
    llvm::append_range(map.added,
                       llvm::drop_begin(is.arguments, was.arguments.size()));
    size_t nextAdded = 0, nextResult = 0;
    for (auto [port, isMoved] : llvm::zip(was.results, *moved))
      if (llvm::Error error = addOutput(map, port,
                                        isMoved ? map.added[nextAdded++]
                                                : is.results[nextResult++]))
        return error;
    for (auto [port, now] : llvm::zip(was.arguments, is.arguments)) {
      if (llvm::Error error =
              pair(port, now).moveInto(map.arguments.emplace_back()))
        return error;
      if (port.form == Port::Form::Memref)
        if (llvm::Error error = addOutput(map, port, now))
          return error;
    }
    for (const Port &port : map.added)
      if (!isStatic(port.shape))
        return refuse(after.location,
                      "cannot tell the size of " + port.name +
                          ", which was a result before the transformation");
    return map;
  }

private:
  llvm::Error mismatch(const Port &was, const Port &is, llvm::StringRef why) {
    return refuse(after.location,
                  llvm::formatv("cannot match {0}, {1}, with {2} of the "
                                "transformed @{3}, {4}: {5}",
                                was.name, describe(was), is.name, before.top,
                                describe(is), why));
  }

  llvm::Expected<PortPair> pair(const Port &was, const Port &is) {
    if ((isSplit(was, is) && holdsVectors(after, is)) || isPacked(was, is))
      return PortPair{.before = was, .after = is, .isRecut = true};
    if (!holds(was.type, is.type))
      return mismatch(
          was, is,
          was.type.width == 64 && !was.type.isFloat() && !is.type.isFloat()
              ? "it does not hold the same values; if it is an index, give the "
                "original that width with dlti.dl_spec"
              : "it does not hold the same values");
    PortPair ports{was, is, placesUnderLayout(before, was, after, is)};
    if (!ports.places.empty() && was.shape == is.shape)
      return mismatch(was, is, "its layout may have been dropped or applied");
    if (ports.places.empty() && !isSameShape(was.shape, is.shape) &&
        !isRegrouped(was.shape, is.shape))
      return mismatch(was, is, "the order of its elements is not known");
    return ports;
  }

  llvm::Error addOutput(PortMap &map, const Port &was, const Port &is) {
    const auto found = llvm::find_if(
        outputs, [&](const Port &port) { return port.name == is.name; });
    if (found == outputs.end())
      return mismatch(was, is, "only a memref argument can be an output");
    llvm::Expected<PortPair> ports = pair(was, is);
    if (!ports)
      return ports.takeError();
    map.outputs.push_back({std::move(*ports), size_t(found - outputs.begin())});
    return llvm::Error::success();
  }

  const Kernel &before, &after;
  std::vector<Port> outputs = after.declared.outputs();
};

} // namespace

Tensor PortPair::forward(const Tensor &value) const {
  Shape shape = isStatic(after.shape) ? after.shape : value.shape();
  if (isRecut) {
    llvm::append_range(shape, llvm::drop_begin(after.shape, shape.size()));
    return recut(value, after.type, shape);
  }
  if (before.type.width == after.type.width && shape == value.shape())
    return withType(value, after.type);
  Tensor source = withType(value, before.type), result(after.type, shape);
  for (size_t index = 0; index < source.size(); ++index)
    copyElement(source, index, result, places.empty() ? index : places[index]);
  return result;
}

Tensor PortPair::backward(const Tensor &value) const {
  if (isRecut)
    return recut(value, before.type,
                 after.type.width > before.type.width
                     ? before.shape
                     : Shape(llvm::ArrayRef(value.shape())
                                 .take_front(before.shape.size())));
  // A dynamic size that has come out wrong stays so, for the comparison to see.
  const Shape &shape = value.shape() == after.shape && isStatic(before.shape)
                           ? before.shape
                           : value.shape();
  if (before.type.width == after.type.width && shape == value.shape())
    return withType(value, before.type);
  Tensor result(before.type, shape);
  bool isPlaced = !places.empty() && value.shape() == after.shape;
  for (size_t index = 0; index < result.size(); ++index)
    copyElement(value, isPlaced ? places[index] : index, result, index);
  return result;
}

std::optional<std::vector<bool>> movedResults(llvm::ArrayRef<Port> results,
                                              size_t count) {
  if (count == 0 || count == results.size())
    return std::vector<bool>(results.size(), count != 0);
  std::vector<bool> moved;
  for (const Port &port : results)
    moved.push_back(port.form != Port::Form::Scalar);
  if (size_t(llvm::count(moved, true)) != count)
    return std::nullopt;
  return moved;
}

llvm::Expected<PortMap> mapPorts(const Kernel &before, const Kernel &after) {
  return Mapper(before, after).map();
}

} // namespace bittrue
