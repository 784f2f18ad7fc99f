#include "sim/csim/plugin/Pragmas.h"

#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Lex/Pragma.h"
#include "clang/Lex/Preprocessor.h"

namespace csim::plugin {
namespace {

class HlsPragmas : public clang::PragmaHandler {
public:
  HlsPragmas(llvm::StringRef name, std::vector<Pragma> &pragmas)
      : PragmaHandler(name), pragmas(pragmas) {}

  void HandlePragma(clang::Preprocessor &preprocessor,
                    clang::PragmaIntroducer introducer,
                    clang::Token &token) override {
    preprocessor.LexUnexpandedToken(token);
    if (token.is(clang::tok::eod))
      return;
    Pragma pragma{introducer.Loc,
                  llvm::StringRef(preprocessor.getSpelling(token)).lower()};
    if (!llvm::is_contained({"dataflow", "inline", "stream", "unroll"},
                            pragma.kind))
      return;
    for (preprocessor.Lex(token);
         !token.isOneOf(clang::tok::eod, clang::tok::eof);
         preprocessor.Lex(token))
      if (!token.isOneOf(clang::tok::l_paren, clang::tok::r_paren))
        pragma.words.push_back(preprocessor.getSpelling(token));
    pragmas.push_back(std::move(pragma));
  }

private:
  std::vector<Pragma> &pragmas;
};

/// The tokens of an option's value, up to the next option. None without it.
std::optional<llvm::ArrayRef<std::string>> optionOf(const Pragma &pragma,
                                                    llvm::StringRef name) {
  llvm::ArrayRef<std::string> words = pragma.words;
  while (!words.empty() && !name.equals_insensitive(words.front()))
    words = words.drop_front(words.front() == "=" && words.size() > 1 ? 2 : 1);
  if (words.empty())
    return std::nullopt;
  words = words.drop_front(std::min<size_t>(words.size(), 2));
  auto next = llvm::find(words, "=");
  return next == words.end() || next == words.begin()
             ? words
             : words.take_front(next - words.begin() - 1);
}

class RegionFinder {
public:
  RegionFinder(FindSite siteOf, Directives &directives)
      : siteOf(siteOf), directives(directives) {}

  void search(const clang::Decl *declaration) {
    if (const auto *pattern = dyn_cast<clang::TemplateDecl>(declaration))
      declaration = pattern->getTemplatedDecl();
    if (const auto *function =
            dyn_cast_or_null<clang::FunctionDecl>(declaration)) {
      if (function->doesThisDeclarationHaveABody())
        search(function->getBody());
    } else if (const auto *context =
                   dyn_cast_or_null<clang::DeclContext>(declaration)) {
      for (const clang::Decl *each : context->noload_decls())
        search(each);
    }
  }

  std::vector<Site> dataflows, unrolls;

private:
  std::optional<Span> spanOf(const clang::Stmt *statement) const {
    std::optional<Site> first = statement ? siteOf(statement->getBeginLoc())
                                          : std::nullopt,
                        last = first ? siteOf(statement->getEndLoc())
                                     : std::nullopt;
    return last ? std::optional(Span{*first, *last}) : std::nullopt;
  }

  bool encloses(const clang::Stmt *statement, const Site &site) const {
    std::optional<Span> span = spanOf(statement);
    return span && span->contains(site);
  }

  /// Whether it is a block with one of the pragmas between its own statements.
  bool has(const clang::Stmt *statement, llvm::ArrayRef<Site> pragmas) const {
    return isa<clang::CompoundStmt>(statement) &&
           llvm::any_of(pragmas, [&](const Site &site) {
             return encloses(statement, site) &&
                    llvm::none_of(statement->children(),
                                  [&](const clang::Stmt *child) {
                                    return enclosesInBlock(child, site);
                                  });
           });
  }

  /// A pragma after a label is still one of the block around it.
  bool enclosesInBlock(const clang::Stmt *statement, const Site &site) const {
    return encloses(statement, site) &&
           (isa<clang::CompoundStmt>(statement) ||
            llvm::any_of(statement->children(), [&](const clang::Stmt *child) {
              return enclosesInBlock(child, site);
            }));
  }

  void search(const clang::Stmt *statement) {
    if (llvm::none_of(dataflows, [&](const Site &site) {
          return encloses(statement, site);
        }))
      return;
    if (has(statement, dataflows)) {
      Span &inside = directives.regions.emplace_back(*spanOf(statement));
      ++inside.first.column;
      --inside.last.column;
      findCalls(statement);
      // All statements of a macro have one place.
      std::erase_if(directives.calls, [&](const Span &call) {
        return call.first == call.last &&
               llvm::any_of(loops, [&](const Span &loop) {
                 return loop.first == call.first;
               });
      });
    }
    for (const clang::Stmt *child : statement->children())
      search(child);
  }

  /// A loop is one process with all that it calls, unless it is unrolled.
  void findCalls(const clang::Stmt *statement) {
    if (const auto *expression = dyn_cast_or_null<clang::Expr>(statement)) {
      const clang::Expr *call = expression->IgnoreImplicit();
      if (std::optional<Span> span = spanOf(call);
          span && isa<clang::CallExpr>(call) &&
          (!isa<clang::CXXOperatorCallExpr>(call) ||
           cast<clang::CXXOperatorCallExpr>(call)->getOperator() ==
               clang::OO_Call))
        directives.calls.push_back(*span);
    } else if (const auto *loop = dyn_cast_or_null<clang::ForStmt>(statement)) {
      if (has(loop->getBody(), unrolls))
        findCalls(loop->getBody());
      else if (std::optional<Span> span = spanOf(loop))
        loops.push_back(*span);
    } else if (const auto *choice =
                   dyn_cast_or_null<clang::IfStmt>(statement)) {
      findCalls(choice->getThen());
      findCalls(choice->getElse());
    } else if (isa_and_nonnull<clang::CompoundStmt, clang::LabelStmt>(
                   statement)) {
      for (const clang::Stmt *child : statement->children())
        findCalls(child);
    }
  }

  FindSite siteOf;
  Directives &directives;
  /// Those of the regions that are not unrolled.
  std::vector<Span> loops;
};

/// The value of a number, or of a constant at the top of the file; else 0.
int64_t valueOf(llvm::StringRef word,
                llvm::ArrayRef<const clang::Decl *> declarations) {
  if (int64_t number = 0; !word.getAsInteger(0, number))
    return number;
  for (const clang::Decl *declaration : declarations)
    if (const auto *constant = dyn_cast<clang::VarDecl>(declaration);
        constant && constant->getIdentifier() && constant->getName() == word &&
        constant->getInit() &&
        constant->isUsableInConstantExpressions(constant->getASTContext()))
      if (const clang::APValue *value = constant->evaluateValue();
          value && value->isInt())
        return value->getInt().tryExtValue().value_or(0);
  return 0;
}

Directives::Stream streamOf(const Pragma &pragma, const Site &site,
                            llvm::ArrayRef<const clang::Decl *> declarations) {
  Directives::Stream stream{site, "", 0};
  if (auto variable = optionOf(pragma, "variable");
      variable && variable->size() == 1)
    stream.variable = variable->front();
  if (auto depth = optionOf(pragma, "depth")) {
    int64_t value =
        depth->size() == 1 ? valueOf(depth->front(), declarations) : 0;
    stream.depth = value > 0 ? value : unknownDepth;
  }
  return stream;
}

} // namespace

void collectPragmas(clang::Preprocessor &preprocessor,
                    std::vector<Pragma> &pragmas) {
  for (llvm::StringRef name : {"HLS", "hls"})
    preprocessor.AddPragmaHandler(new HlsPragmas(name, pragmas));
}

Directives readDirectives(llvm::ArrayRef<Pragma> pragmas,
                          llvm::ArrayRef<const clang::Decl *> declarations,
                          FindSite siteOf) {
  Directives directives;
  RegionFinder finder(siteOf, directives);
  for (const Pragma &pragma : pragmas) {
    std::optional<Site> site = siteOf(pragma.location);
    if (!site || optionOf(pragma, "off"))
      continue;
    if (pragma.kind == "dataflow")
      finder.dataflows.push_back(*site);
    // With these options it is about the function's callees.
    else if (pragma.kind == "inline" && !optionOf(pragma, "recursive") &&
             !optionOf(pragma, "region"))
      directives.inlines.push_back(*site);
    else if (pragma.kind == "stream")
      directives.streams.push_back(streamOf(pragma, *site, declarations));
    else if (pragma.kind == "unroll" && !optionOf(pragma, "factor"))
      finder.unrolls.push_back(*site);
  }
  if (!finder.dataflows.empty())
    for (const clang::Decl *declaration : declarations)
      finder.search(declaration);
  return directives;
}

} // namespace csim::plugin
