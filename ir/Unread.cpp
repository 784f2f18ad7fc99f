#include "ir/Unread.h"

#include "ir/Reader.h"
#include "ir/upgrade/Editor.h"
#include "ir/upgrade/Upgrade.h"
#include "support/TextFile.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"

using namespace mlir;

namespace bittrue {
namespace {

/// Each is one more reading of the file.
constexpr unsigned mostReadings = 32;

struct FunctionText {
  std::string name;
  bool isPublic;
  /// Its first token, and the one that closes its body.
  size_t first, last;
};

std::vector<FunctionText> functionsIn(ArrayRef<upgrade::Token> tokens,
                                      StringRef text) {
  auto word = [&](size_t at) {
    return at < tokens.size() ? text.substr(tokens[at].offset, tokens[at].size)
                              : "";
  };
  auto begins = [&](size_t at) {
    return tokens[at].isAmongOps &&
           upgrade::modernOpName(word(at)) == "func.func";
  };
  std::vector<FunctionText> functions;
  for (size_t first = 0; first < tokens.size(); ++first) {
    if (!begins(first))
      continue;
    bool isPublic = word(first + 1) != "private";
    size_t name = first + 1 + !word(first + 1).starts_with("@"), at = name;
    while (at < tokens.size() && !begins(at) && word(at) != "}" &&
           (word(at) != "{" || word(at - 1) == "attributes"))
      at = tokens[at].last + 1;
    if (word(at) == "{" && word(name).starts_with("@"))
      functions.push_back({word(name).drop_front().trim('"').str(), isPublic,
                           first, tokens[at].last});
  }
  return functions;
}

/// The names in the places of ops that no dialect has.
std::vector<std::string> unknownOpsIn(ArrayRef<upgrade::Token> tokens,
                                      StringRef text, MLIRContext *context) {
  std::vector<std::string> names;
  for (auto [at, token] : llvm::enumerate(tokens)) {
    StringRef name = text.substr(token.offset, token.size).trim('"');
    StringRef before = text.take_front(token.offset).rtrim(" \t");
    bool followsResult =
        at >= 2 && before.ends_with("=") && text[tokens[at - 2].offset] == '%';
    if (!token.isAmongOps || !name.contains('.') || !llvm::isAlpha(name[0]) ||
        !(followsResult || before.ends_with("\n")))
      continue;
    std::string modern = upgrade::modernOpName(name);
    context->getOrLoadDialect(StringRef(modern).split('.').first);
    if (!context->isOperationRegistered(modern) &&
        !llvm::is_contained(names, name))
      names.push_back(name.str());
  }
  return names;
}

void registerEverything(MLIRContext *context) {
  DialectRegistry registry;
  registerAllDialects(registry);
  registerAllExtensions(registry);
  context->appendDialectRegistry(registry);
}

} // namespace

llvm::Expected<OwningOpRef<ModuleOp>>
readAroundUnknownOps(StringRef text, StringRef name, MLIRContext *context,
                     std::vector<Module::Unread> &unread) {
  OwningOpRef<ModuleOp> module;
  Note failure;
  auto read = [&](StringRef part) {
    llvm::handleAllErrors(readIr(part, name, context).moveInto(module),
                          [&](const LocatedError &error) {
                            failure = {error.text, error.location};
                          });
    return !module && StringRef(failure.message).ends_with(isUnknownWords);
  };
  // Most files need few dialects, and start sooner without the others.
  if (read(text) && !context->getDialectRegistry().getDialectAllocator("gpu")) {
    registerEverything(context);
    read(text);
  }
  if (module)
    return module;
  if (!StringRef(failure.message).ends_with(isUnknownWords))
    return refuse(failure.location, failure.message);

  std::vector<upgrade::Token> tokens =
      llvm::cantFail(upgrade::tokenize(text, name));
  auto withOthers = [&](Note note, ArrayRef<upgrade::Token> part) {
    std::vector<std::string> names = unknownOpsIn(part, text, context);
    llvm::erase(names, StringRef(note.message).drop_front().split('\'').first);
    if (!names.empty())
      note.message += "; nor " +
                      std::string(names.size() > 1 ? "are " : "is ") +
                      llvm::join(names, ", ");
    return note;
  };
  const Note first = withOthers(failure, tokens);
  std::vector<FunctionText> functions = functionsIn(tokens, text);
  std::string rest = text.str();
  for (unsigned left = mostReadings; left && !module; --left) {
    auto holder = llvm::find_if(functions, [&](const FunctionText &each) {
      Location end = locationAt(text, tokens[each.last].offset, name);
      return std::pair(failure.location.line, failure.location.column) <=
             std::pair(end.line, end.column);
    });
    auto callee = llvm::find_if(unread, [&](const Module::Unread &each) {
      return StringRef(failure.message)
          .ends_with("'" + each.name + "' does not reference a valid function");
    });
    bool isUnknown = StringRef(failure.message).ends_with(isUnknownWords);
    if (holder == functions.end() || (!isUnknown && callee == unread.end()))
      break;
    ArrayRef own =
        ArrayRef(tokens).slice(holder->first, holder->last - holder->first + 1);
    Note cause = isUnknown ? withOthers(failure, own) : callee->cause;
    unread.push_back({holder->name, holder->isPublic, std::move(cause)});
    for (size_t at = own.front().offset; at <= own.back().offset; ++at)
      if (rest[at] != '\n')
        rest[at] = ' ';
    functions.erase(holder);
    read(rest);
  }
  if (!module || functions.empty())
    return refuse(first.location, first.message);
  return module;
}

} // namespace bittrue
