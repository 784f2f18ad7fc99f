#include "check/retype/Retyper.h"

#include "check/retype/Content.h"
#include "check/retype/Spellings.h"
#include "check/retype/Ties.h"
#include "data/Number.h"
#include "interp/observe/Exact.h"
#include "ir/Functions.h"
#include "ir/Hints.h"
#include "ir/OpTable.h"
#include "ir/Types.h"
#include "ir/dialect/AlloDialect.h"
#include "ir/tosa/Values.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;

namespace bittrue {
namespace {

/// A type between the free ones stays as given rather than grow past this.
constexpr int widestExact = 1024;

class TextRetyper final : public Retyper {
public:
  TextRetyper(const Kernel &kernel, std::vector<upgrade::Token> tokens)
      : kernel(kernel), module(kernel.module->op()), signedness(module),
        values(freeValuesOf(module)) {
    llvm::StringRef text = kernel.module->source();
    for (llvm::StringRef line : llvm::split(text, '\n'))
      lineStarts.push_back(line.data() - text.data());
    Ties ties(kernel);
    std::vector<Value> spelled = readSpellings(ties, std::move(tokens));
    formGroups(ties);
    for (auto [use, value] : llvm::zip(spellings->uses, spelled)) {
      ofUses.push_back(value ? std::optional(groupIndices.at(value))
                             : std::nullopt);
      if (value && !use.alias.empty())
        addName(groupOf(value).otherNames, use.alias.drop_front());
    }
    noteFunctions();
    module.walk<WalkOrder::PreOrder>([&](Operation *op) { note(op, ties); });
    module.walk([&](Operation *op) { noteReader(op); });
    chooseFree();
  }

  std::string textWith(ArrayRef<ElementType> chosen) const override {
    std::vector<ElementType> all = typesOfGroups(chosen), spelled;
    for (auto [use, group] : llvm::zip(spellings->uses, ofUses)) {
      ElementType &type = spelled.emplace_back(group ? all[*group] : use.type);
      if (type.kind == ElementType::Kind::Integer)
        type.isSigned = use.type.isSigned;
    }
    std::map<size_t, std::string> numbers;
    for (auto [global, group] : tables)
      if (all[group] != groups[group].given)
        numbers[offsetOf(global->getLoc())] =
            rescaled(global, groups[group].given, all[group]);
    return spellings->respell(spelled, numbers);
  }

  DenseMap<const void *, size_t>
  indicesIn(const Kernel &retyped) const override {
    DenseMap<const void *, size_t> indices;
    for (auto [ours, theirs] :
         llvm::zip(valuesOf(module), valuesOf(retyped.module->op())))
      if (auto group = groupIndices.find(ours); group != groupIndices.end())
        if (std::optional<size_t> index = groups[group->second].index)
          indices[theirs.getAsOpaquePointer()] = *index;
    return indices;
  }

  Kernel printingValues(const Kernel &retyped) const override {
    Kernel printing = retyped;
    printing.module = retyped.module->clone();
    module->getContext()->loadDialect<allo::AlloDialect>();
    OpBuilder builder(module->getContext());
    for (auto [pointer, index] : indicesIn(printing)) {
      Value value = Value::getFromOpaquePointer(pointer);
      if (!value.getDefiningOp() ||
          isa<ShapedType, allo::StreamType>(value.getType()))
        continue;
      builder.setInsertionPointAfterValue(value);
      allo::PrintOp::create(
          builder, value.getLoc(), value,
          builder.getStringAttr(std::to_string(index)),
          builder.getStringAttr(types[index].given.isSigned ? "s" : "u"));
    }
    return printing;
  }

private:
  struct Group : FreeType {
    bool isUnreached = false;
    /// Whether all its values have an exact content; and then, whether its
    /// given type does not hold that.
    bool isDerived = false, isLossy = false;
    std::optional<size_t> index = {};
  };

  Group &groupOf(Value value) { return groups[groupIndices.at(value)]; }

  size_t offsetOf(mlir::Location place) const {
    Location at = locate(place);
    return at.line && at.line <= lineStarts.size()
               ? lineStarts[at.line - 1] + at.column - 1
               : SIZE_MAX;
  }

  /// Gives a value for each use. Where the text leaves open which of an op's
  /// values a type is that of, they are tied.
  std::vector<Value> readSpellings(Ties &ties,
                                   std::vector<upgrade::Token> tokens) {
    TypeSpellings::Owners owners;
    std::map<size_t, std::array<SmallVector<Value>, 2>> named;
    module.walk<WalkOrder::PreOrder>([&](Operation *op) {
      if (op != module && owners.ops.insert(offsetOf(op->getLoc())).second)
        named[offsetOf(op->getLoc())] = ties.namedBy(op);
    });
    for (Value value : values)
      if (size_t offset = offsetOf(value.getLoc());
          isa<BlockArgument>(value) && !owners.ops.contains(offset)) {
        owners.arguments.insert(offset);
        named[offset][0] = {value};
      }
    spellings.emplace(kernel.module->source(), std::move(tokens), owners);

    std::map<std::pair<size_t, std::string>, SmallVector<size_t>> alike;
    for (auto [index, use] : llvm::enumerate(spellings->uses))
      alike[{use.owner, toString(use.type)}].push_back(index);
    std::vector<Value> spelled(spellings->uses.size());
    for (const auto &[key, uses] : alike) {
      auto [ins, outs] = named[key.first];
      for (SmallVector<Value> *some : {&ins, &outs})
        llvm::erase_if(*some, [&](Value value) {
          return freeTypeOf(value) != spellings->uses[uses.front()].type;
        });
      SmallVector<Value> meant = ins;
      meant.append(outs);
      if (meant.size() != uses.size() && outs.size() == uses.size()) {
        meant = outs;
      } else if (meant.size() != uses.size() && !meant.empty()) {
        ties.tie(meant);
        meant.assign(uses.size(), Value(meant.front()));
      }
      for (auto [use, value] : llvm::zip(uses, meant))
        spelled[use] = value;
    }
    return spelled;
  }

  void formGroups(Ties &ties) {
    DenseMap<Value, size_t> byLeader;
    for (Value value : values) {
      auto [entry, isNew] =
          byLeader.try_emplace(ties.leaderOf(value), groups.size());
      if (isNew) {
        groups.push_back({{*freeTypeOf(value), locate(value.getLoc())}});
        groups.back().isDerived =
            groups.back().given.kind == ElementType::Kind::Fixed;
        groups.back().keepsSign = !groups.back().isDerived;
      }
      groupIndices[value] = entry->second;
      Group &group = groupOf(value);
      group.isScalar &= !isa<TensorType, VectorType>(value.getType()) &&
                        !vectorElementOf(value.getType());
      group.isDerived = group.isDerived &&
                        exactContent(value, [](Value) { return Content(); });
    }
    for (Value value : ties.sliced)
      if (groupIndices.contains(value))
        groupOf(value).isSliced = true;
    for (Value value : ties.unreached)
      if (groupIndices.contains(value)) {
        groupOf(value).isUnreached = true;
        counted.insert(value);
      }
  }

  static void addName(std::vector<std::string> &names, StringRef name) {
    if (!llvm::is_contained(names, name))
      names.push_back(name.str());
  }

  /// A port or a buffer counts once, also if it is both.
  void count(Value value, StringRef name, StringRef port = "") {
    if (!groupIndices.contains(value))
      return;
    Group &group = groupOf(value);
    if (!port.empty())
      addName(group.otherNames, port);
    if (!counted.insert(rootBuffer(value)).second)
      return;
    if (group.names.empty()) {
      group.location = locate(value.getLoc());
      group.given.isSigned = interp::likelyType(signedness, value).isSigned;
    }
    group.names.push_back((name.empty() ? port : name).str());
  }

  void noteFunctions() {
    for (func::FuncOp function : module.getOps<func::FuncOp>()) {
      auto noteHint = [&](Value value, Hint hint) {
        if (groupIndices.contains(value))
          groupOf(value).keepsSign |= hint.letter == 's' || hint.letter == 'u';
      };
      for (BlockArgument argument : function.getArguments())
        noteHint(argument, argumentHint(function, argument.getArgNumber()));
      for (unsigned index = 0; index < function.getNumResults(); ++index)
        for (Value value : returnedValues(function, index))
          noteHint(value, resultHint(function, index));
    }
    func::FuncOp top = topFunction(kernel);
    for (auto [argument, port] :
         llvm::zip(top.getArguments(), kernel.declared.arguments)) {
      count(argument, port.label, port.name);
      if (char letter = argumentHint(top, argument.getArgNumber()).letter;
          (letter == 's' || letter == 'u') && groupIndices.contains(argument))
        groupOf(argument).given.isSigned = port.type.isSigned;
    }
    for (auto [index, port] : llvm::enumerate(kernel.declared.results))
      if (auto returned = returnedValues(top, index); !returned.empty())
        count(returned.front(), port.label, port.name);
  }

  /// The raw integers of a constant.
  void noteNumbers(Group &group, Attribute numbers) {
    auto add = [&](const APInt &bits) {
      const auto &[kind, width, isSigned, fraction] = group.given;
      APInt own = isSigned ? bits.sextOrTrunc(width) : bits.zextOrTrunc(width);
      long double number = realOf(toBigInt(own, isSigned), fraction);
      auto [low, high] = group.constants.value_or(std::pair(number, number));
      group.constants = {std::min(low, number), std::max(high, number)};
    };
    if (auto one = dyn_cast_or_null<IntegerAttr>(numbers))
      add(one.getValue());
    else if (auto many = dyn_cast_or_null<DenseIntElementsAttr>(numbers))
      llvm::for_each(many, add);
  }

  void note(Operation *op, const Ties &ties) {
    if (auto global = dyn_cast<memref::GlobalOp>(op)) {
      for (Value user : ties.usersOf(op).take_front()) {
        if (!groupIndices.contains(user))
          return;
        count(user, global.getSymName());
        noteNumbers(groupOf(user), global.getInitialValueAttr());
        if (isa<allo::GetGlobalFixedOp>(user.getDefiningOp()) &&
            isa_and_present<DenseIntElementsAttr>(
                global.getInitialValueAttr())) {
          tables.emplace_back(global, groupIndices.at(user));
          groupOf(user).mostWidth =
              std::min(groupOf(user).mostWidth,
                       global.getType().getElementTypeBitWidth());
        } else if (spellings->hasHexTable(offsetOf(op->getLoc())) &&
                   isa_and_present<DenseIntElementsAttr>(
                       global.getInitialValueAttr())) {
          tables.emplace_back(global, groupIndices.at(user));
        }
      }
    } else if (isa<memref::AllocOp, memref::AllocaOp>(op)) {
      if (StringRef name = bufferName(op->getResult(0)); !name.empty())
        count(op->getResult(0), name);
    } else if (auto constant = dyn_cast<arith::ConstantOp>(op)) {
      if (groupIndices.contains(constant))
        constants.push_back(constant);
    } else if (isa<allo::CmpFixedOp>(op)) {
      groupOf(op->getOperand(0)).keepsSign = true;
    } else if (isa<arith::ExtSIOp, arith::ExtUIOp, arith::TruncIOp>(op) &&
               groupIndices.contains(op->getOperand(0)) &&
               groupIndices.contains(op->getResult(0))) {
      auto &[narrow, wide] =
          casts.emplace_back(groupIndices.at(op->getOperand(0)),
                             groupIndices.at(op->getResult(0)));
      if (isa<arith::TruncIOp>(op))
        std::swap(narrow, wide);
    }
  }

  void noteReader(Operation *op) {
    std::optional<bool> isSigned;
    if (const SignTwins *twins = twinsOf(op))
      isSigned = op->getName().getStringRef() == twins->whenSigned;
    else if (auto comparison = dyn_cast<arith::CmpIOp>(op);
             comparison && comparison.getPredicate() > arith::CmpIPredicate::ne)
      isSigned = comparison.getPredicate() <= arith::CmpIPredicate::sge;
    if (isSigned && groupIndices.contains(op->getOperand(0))) {
      Group &group = groupOf(op->getOperand(0));
      group.hasOtherReader |= group.given.isSigned != *isSigned;
    }
  }

  void chooseFree() {
    for (arith::ConstantOp constant : constants)
      noteNumbers(groupOf(constant), constant.getValue());
    std::vector<ElementType> given;
    for (Group &group : groups) {
      group.isSliced |= group.isUnreached;
      group.isDerived &= group.names.empty() && !group.isSliced;
      if (group.names.empty() &&
          (group.isDerived || group.isSliced ||
           group.given.kind == ElementType::Kind::Integer))
        continue;
      group.index = types.size();
      given.push_back(types.emplace_back(group).given);
    }
    for (Value argument : topFunction(kernel).getArguments())
      ofArguments.push_back(groupIndices.contains(argument)
                                ? groupOf(argument).index
                                : std::nullopt);
    for (auto [group, exact] : llvm::zip(groups, typesOfGroups(given))) {
      Content all = Content::of(group.given),
              both = all.joined(Content::of(exact));
      group.isLossy = both.fraction != all.fraction || both.low != all.low ||
                      both.high != all.high;
    }
  }

  std::vector<ElementType> typesOfGroups(ArrayRef<ElementType> chosen) const {
    std::vector<ElementType> all;
    for (const Group &group : groups)
      all.push_back(group.index ? chosen[*group.index] : group.given);
    // An extension must widen, and a truncation narrow.
    for (bool hasGrown = true; std::exchange(hasGrown, false);)
      for (auto [narrow, wide] : casts)
        if (all[wide].width <= all[narrow].width && !groups[wide].index &&
            !groups[wide].isSliced) {
          all[wide].width = all[narrow].width + 1;
          hasGrown = true;
        }
    deriveExact(all);
    return all;
  }

  void deriveExact(std::vector<ElementType> &all) const {
    DenseMap<Value, Content> contents;
    auto contentOf = [&](Value value) {
      if (auto known = contents.find(value); known != contents.end())
        return known->second;
      auto group = groupIndices.find(value);
      ElementType type = group == groupIndices.end()
                             ? *elementTypeOf(value.getType())
                             : all[group->second];
      if (type.kind == ElementType::Kind::Integer)
        type.isSigned = !signedness.isTypedUnsigned(value);
      APInt bits;
      if (type.width > 64 || !matchPattern(value, m_ConstantInt(&bits)))
        return Content::of(type);
      BigInt number = type.isSigned ? BigInt(bits.getSExtValue())
                                    : BigInt(bits.getZExtValue());
      return Content{number, number};
    };
    std::map<size_t, Content> joined;
    std::set<size_t> tooWide;
    for (Value value : values) {
      size_t index = groupIndices.at(value);
      if (!groups[index].isDerived || (keepsLosses && groups[index].isLossy))
        continue;
      Content exact = *exactContent(value, contentOf);
      if (exact.holder(true).width > widestExact) {
        tooWide.insert(index);
        continue;
      }
      contents[value] = exact;
      Content &known = joined.try_emplace(index, exact).first->second;
      known = known.joined(exact);
    }
    for (const auto &[index, content] : joined)
      if (ElementType type = content.holder(all[index].isSigned);
          !tooWide.contains(index) &&
          (type.isSigned == all[index].isSigned || !groups[index].keepsSign))
        all[index] = type;
  }

  /// The table's raw integers for another type, each the nearest.
  static std::string rescaled(memref::GlobalOp global, const ElementType &from,
                              const ElementType &to) {
    auto numbers = cast<DenseIntElementsAttr>(global.getInitialValueAttr());
    int shift = to.fraction - from.fraction;
    unsigned room = from.width + to.width + std::abs(shift) + 2;
    APInt most = APInt::getLowBitsSet(room, to.width - to.isSigned);
    auto stored = cast<IntegerType>(numbers.getElementType());
    if (to.kind == ElementType::Kind::Integer)
      stored = IntegerType::get(stored.getContext(), to.width,
                                stored.getSignedness());
    std::string text;
    llvm::raw_string_ostream out(text);
    numbers
        .mapValues(stored,
                   [&](const APInt &bits) {
                     APInt own = from.isSigned
                                     ? bits.sextOrTrunc(from.width).sext(room)
                                     : bits.zextOrTrunc(from.width).zext(room);
                     own = shift >= 0 ? own.shl(shift)
                                      : (own.ashr(-shift - 1) + 1).ashr(1);
                     return llvm::APIntOps::smin(own, most).sextOrTrunc(
                         stored.getWidth());
                   })
        .print(out, /*elideType=*/true);
    return text;
  }

  const Kernel &kernel;
  ModuleOp module;
  Signedness signedness;
  std::vector<Value> values;
  std::vector<size_t> lineStarts;
  std::optional<TypeSpellings> spellings;

  std::vector<Group> groups;
  DenseMap<Value, size_t> groupIndices;
  std::vector<std::optional<size_t>> ofUses;
  DenseSet<Value> counted;
  std::vector<arith::ConstantOp> constants;
  /// The groups of each cast between integers: the narrower, and the wider.
  std::vector<std::pair<size_t, size_t>> casts;
  /// The globals that hold the raw integers of a fixed-point group, or their
  /// bytes in hex.
  std::vector<std::pair<memref::GlobalOp, size_t>> tables;
};

} // namespace

llvm::Expected<std::unique_ptr<Retyper>> Retyper::make(const Kernel &kernel) {
  if (usesTosaOrQuant(kernel.module->op()))
    return refuse(kernel.location,
                  "the types of a model or of TOSA are not free to choose");
  auto tokens =
      upgrade::tokenize(kernel.module->source(), kernel.module->name());
  if (!tokens)
    return tokens.takeError();
  return std::make_unique<TextRetyper>(kernel, std::move(*tokens));
}

} // namespace bittrue
