#include "ir/Reader.h"

#include "ir/Module.h"
#include "ir/upgrade/Places.h"
#include "ir/upgrade/Structure.h"
#include "support/Limits.h"
#include "support/TextFile.h"

#include "mlir/AsmParser/AsmParser.h"
#include "mlir/AsmParser/AsmParserState.h"
#include "mlir/IR/AsmState.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Parser/Parser.h"

#include "llvm/Support/CrashRecoveryContext.h"

using namespace mlir;

namespace bittrue {
namespace {

bool hasTooManyElements(ShapedType type) {
  if (!type.hasRank())
    return false;
  uint64_t count = 1;
  for (int64_t size : type.getShape())
    if (size > 0)
      count = llvm::SaturatingMultiply<uint64_t>(count, size);
  return count > limits::elements;
}

std::string unknown(StringRef name) {
  return ("'" + name + isUnknownWords).str();
}

/// Reports the first op that is unknown, or has too large a shape.
LogicalResult checkOps(ModuleOp module) {
  Operation *current = nullptr;
  AttrTypeWalker walker;
  walker.addWalk([&](ShapedType type) -> WalkResult {
    if (!hasTooManyElements(type))
      return WalkResult::advance();
    return emitError(current->getLoc())
           << Type(type) << " has more elements than the limit of "
           << limits::elements;
  });
  WalkResult result = module->walk<WalkOrder::PreOrder>([&](Operation *op) {
    current = op;
    if (!op->isRegistered())
      return WalkResult(emitError(op->getLoc(), unknown(userOpName(op))));
    SmallVector<Type> types(op->getResultTypes());
    for (Region &region : op->getRegions())
      for (Block &block : region)
        llvm::append_range(types, block.getArgumentTypes());
    for (NamedAttribute attribute : op->getAttrs()) {
      if (auto type = dyn_cast<TypeAttr>(attribute.getValue()))
        types.push_back(type.getValue());
      // MLIR lets strings pass for the elements of any type that it does not
      // know.
      if (isa<DenseStringElementsAttr>(attribute.getValue()))
        return WalkResult(op->emitOpError("has strings in place of numbers"));
    }
    for (Type type : types)
      if (walker.walk(type).wasInterrupted())
        return WalkResult::interrupt();
    return WalkResult::advance();
  });
  return failure(result.wasInterrupted());
}

/// The one module of a file, or a new one around its ops.
ModuleOp takeModule(Block &parsed, StringRef name, MLIRContext *context) {
  if (llvm::hasSingleElement(parsed))
    if (auto module = dyn_cast<ModuleOp>(parsed.front())) {
      module->remove();
      return module;
    }
  auto module = ModuleOp::create(FileLineColLoc::get(context, name, 0, 0));
  module.getBody()->getOperations().splice(module.getBody()->end(),
                                           parsed.getOperations());
  return module;
}

OwningOpRef<ModuleOp> parseAndVerify(const upgrade::Places &places,
                                     bool hasLocations, StringRef name,
                                     MLIRContext *context) {
  Block parsed;
  AsmParserState definitions;
  if (failed(
          parseAsmSourceFile(places.parserInput(), &parsed,
                             ParserConfig(context, /*verifyAfterParse=*/false),
                             hasLocations ? &definitions : nullptr)))
    return nullptr;
  places.relocate(parsed, definitions);
  OwningOpRef<ModuleOp> module = takeModule(parsed, name, context);
  upgrade::upgradeStructure(*module);
  if (failed(checkOps(*module)) || failed(verify(*module)))
    return nullptr;
  return module;
}

/// The end of the shortest part of `text` that crashes the parser, if any does.
std::optional<size_t> findCrash(StringRef text, MLIRContext *context) {
  auto sizes = llvm::seq<size_t>(0, text.size() + 1);
  auto shortest = llvm::partition_point(sizes, [&](size_t size) {
    std::string part = text.take_front(size).str();
    return !crashes([&] {
      Block parsed;
      std::ignore = parseSourceString(
          part, &parsed, ParserConfig(context, /*verifyAfterParse=*/false));
    });
  });
  return shortest == sizes.end() ? std::nullopt : std::optional(*shortest - 1);
}

/// MLIR's message in the terms of the user's file.
std::string reword(const Diagnostic &diagnostic, StringRef nameThere,
                   bool saysHcl) {
  std::string message = diagnostic.str();
  // This one goes on to print the whole op.
  if (message.starts_with("block with no terminator"))
    return "the block ends here without a terminator, such as 'return'";
  for (StringRef symptom :
       {"unregistered", "not found for custom op", "is unknown"})
    if (StringRef(message).contains(symptom) && nameThere.contains('.'))
      return unknown(nameThere);
  if (saysHcl)
    for (StringRef prefix : {"'allo.", "!allo."})
      for (size_t at = 0; (at = message.find(prefix, at)) != message.npos;)
        message.replace(at + 1, 4, "hcl");
  return message;
}

} // namespace

bool crashes(function_ref<void()> reading) {
  llvm::CrashRecoveryContext::Enable();
  return !llvm::CrashRecoveryContext().RunSafely(reading);
}

llvm::Expected<OwningOpRef<ModuleOp>> readIr(StringRef text, StringRef name,
                                             MLIRContext *context) {
  llvm::Expected<upgrade::Upgraded> upgraded = upgrade::upgradeText(text, name);
  if (!upgraded)
    return upgraded.takeError();
  upgrade::Places places(text, name, *upgraded, context);

  std::optional<std::string> message;
  Location place = {name.str()};
  ScopedDiagnosticHandler handler(context, [&](Diagnostic &diagnostic) {
    if (message || diagnostic.getSeverity() != DiagnosticSeverity::Error)
      return;
    place = places.locate(diagnostic.getLocation());
    message = reword(diagnostic, places.nameAt(diagnostic.getLocation()),
                     upgraded->saysHcl);
  });

  OwningOpRef<ModuleOp> module;
  bool crashed = crashes([&] {
    module = parseAndVerify(places, upgraded->hasLocations, name, context);
  });
  if (crashed && !message) {
    message = "MLIR crashes, or runs out of memory, on the op here";
    const upgrade::EditedText &edited = upgraded->edited;
    if (std::optional<size_t> offset = findCrash(edited.text, context))
      place = locationAt(text, edited.originalOffset(*offset), name);
  }
  if (!module || message)
    return refuse(place, message.value_or("MLIR cannot read this file"));
  return module;
}

} // namespace bittrue
