// A place is a FileLineColLoc. Where the file has a `loc(...)` annotation, it
// is fused with that under the tag below. Where the op has been renamed, a
// NameLoc around all this keeps the name as it was written.
#include "ir/upgrade/Places.h"

#include "ir/Module.h"

#include "mlir/AsmParser/AsmParserState.h"

using llvm::SMLoc;
using llvm::StringRef;

namespace bittrue {
namespace {

constexpr llvm::StringLiteral annotatedTag = "bittrue.annotated";

StringRef nameStarting(const char *first, StringRef text) {
  return StringRef(first, text.end() - first).ltrim('"').take_while([](char c) {
    return llvm::isAlnum(c) || c == '_' || c == '.';
  });
}

void addText(llvm::SourceMgr &manager, StringRef text, StringRef name) {
  manager.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBuffer(text, name),
                             SMLoc());
}

} // namespace

Location locate(mlir::Location location) {
  auto place = location->findInstanceOf<mlir::FileLineColRange>();
  if (!place)
    return {};
  return {place.getFilename().str(), place.getStartLine(),
          place.getStartColumn()};
}

Location locate(mlir::Operation *op) {
  for (; op; op = op->getParentOp())
    if (Location place = locate(op->getLoc()); !place.file.empty())
      return place;
  return {};
}

std::optional<Location> sourceLocation(mlir::Operation *op) {
  auto fused = op->getLoc()->findInstanceOf<mlir::FusedLoc>();
  if (!fused || fused.getMetadata() !=
                    mlir::StringAttr::get(op->getContext(), annotatedTag))
    return std::nullopt;
  Location annotation = locate(fused.getLocations().back());
  return annotation.file.empty() ? std::nullopt : std::optional(annotation);
}

std::string userOpName(mlir::Operation *op) {
  StringRef name = op->getName().getStringRef();
  auto written = llvm::dyn_cast<mlir::NameLoc>(op->getLoc());
  if (written && upgrade::modernOpName(written.getName()) == name)
    return written.getName().str();
  return name.str();
}

namespace upgrade {

Places::Places(StringRef source, StringRef name, const Upgraded &upgraded,
               mlir::MLIRContext *context)
    : edited(upgraded.edited), source(source),
      fileName(mlir::StringAttr::get(context, name)),
      inputName(mlir::StringAttr::get(context, name + " (upgraded)")) {
  addText(input, edited.text, inputName);
  addText(original, source, name);
}

SMLoc Places::positionOf(mlir::Location location) const {
  auto made = llvm::dyn_cast<mlir::FileLineColLoc>(location);
  if (!made || made.getFilename() != inputName || made.getLine() == 0)
    return {};
  SMLoc line = input.FindLocForLineAndColumn(1, made.getLine(), 1);
  if (!line.isValid())
    return {};
  size_t offset = line.getPointer() - edited.text.data() + made.getColumn() - 1;
  return SMLoc::getFromPointer(edited.text.data() +
                               std::min(offset, edited.text.size()));
}

const char *Places::originOf(SMLoc position) const {
  return source.data() +
         edited.originalOffset(position.getPointer() - edited.text.data());
}

mlir::Location Places::place(mlir::Location location, SMLoc definition) const {
  SMLoc position = positionOf(location);
  if (!position.isValid() && !definition.isValid())
    return location;
  const char *origin = originOf(position.isValid() ? position : definition);
  // getLineAndColumn searches back for the line's start, which is quadratic on
  // a file of one line.
  const auto &buffer = original.getBufferInfo(1);
  unsigned line = buffer.getLineNumber(origin);
  unsigned column = origin - buffer.getPointerForLineNumber(line) + 1;
  mlir::Location result = mlir::FileLineColLoc::get(fileName, line, column);
  if (position.isValid() || llvm::isa<mlir::UnknownLoc>(location))
    return result;
  mlir::MLIRContext *context = location.getContext();
  return mlir::FusedLoc::get(context, {result, location},
                             mlir::StringAttr::get(context, annotatedTag));
}

void Places::relocate(mlir::Block &parsed,
                      const mlir::AsmParserState &definitions) const {
  parsed.walk([&](mlir::Block *block) {
    const auto *defined = definitions.getBlockDef(block);
    for (mlir::BlockArgument argument : block->getArguments()) {
      SMLoc definition;
      if (defined && argument.getArgNumber() < defined->arguments.size())
        definition = defined->arguments[argument.getArgNumber()].loc.Start;
      argument.setLoc(place(argument.getLoc(), definition));
    }
  });
  parsed.walk([&](mlir::Operation *op) {
    const auto *defined = definitions.getOpDef(op);
    SMLoc position = defined ? defined->loc.Start : positionOf(op->getLoc());
    mlir::Location location = place(op->getLoc(), position);
    StringRef name = op->getName().getStringRef();
    StringRef written =
        position.isValid() ? nameStarting(originOf(position), source) : name;
    if (written != name && written.contains('.') &&
        modernOpName(written) == name)
      location = mlir::NameLoc::get(
          mlir::StringAttr::get(op->getContext(), written), location);
    op->setLoc(location);
  });
}

Location Places::locate(mlir::Location location) const {
  Location found = bittrue::locate(place(location, SMLoc()));
  return found.file == fileName.getValue() ? found : Location{fileName.str()};
}

StringRef Places::nameAt(mlir::Location location) const {
  SMLoc position = positionOf(location);
  if (!position.isValid())
    return "";
  // In the generic syntax the parser has passed the name when it complains.
  StringRef before = source.take_front(originOf(position) - source.data());
  if (before.consume_back("\""))
    before = before.take_front(before.rfind('"'));
  return nameStarting(before.end(), source);
}

} // namespace upgrade
} // namespace bittrue
