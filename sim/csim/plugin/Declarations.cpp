// The plugin's entry. Reads from clang's AST what C++'s types forget, and has
// the checks added. Its arguments are `out=FILE` for the Declared, `file=PATH`
// for each file that has its number already, `source=NUMBER`, `bitcode=FILE`,
// and any of `survey`, `check` and `observe`.
#include "sim/csim/Declared.h"
#include "sim/csim/Protocol.h"
#include "sim/csim/plugin/Assignments.h"
#include "sim/csim/plugin/Instrument.h"
#include "sim/csim/plugin/Layouts.h"
#include "sim/csim/plugin/Members.h"
#include "sim/csim/plugin/Pragmas.h"
#include "sim/csim/plugin/Survey.h"
#include "support/Stored.h"

#include "clang/AST/ASTConsumer.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/Expr.h"
#include "clang/Basic/SourceManagerInternals.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendPluginRegistry.h"

#include "llvm/Support/Path.h"

#include <fstream>

namespace csim::plugin {
namespace {

/// A copy of the HLS headers may lie beside the user's own.
bool isHlsHeader(llvm::StringRef path) {
  llvm::StringRef name = llvm::sys::path::filename(path);
  return name.starts_with("ap_int") || name.starts_with("ap_fixed") ||
         llvm::is_contained({"ap_axi_sdata.h", "ap_common.h", "ap_private.h",
                             "hls_half.h", "hls_math.h", "hls_stream.h"},
                            name);
}

/// The function whose address is taken under `statement`, if there is one.
const clang::FunctionDecl *functionIn(const clang::Stmt *statement) {
  if (const auto *address = dyn_cast<clang::UnaryOperator>(statement))
    return dyn_cast_or_null<clang::FunctionDecl>(
        address->getSubExpr()->getReferencedDeclOfCallee());
  for (const clang::Stmt *child : statement->children())
    if (const clang::FunctionDecl *found = child ? functionIn(child) : nullptr)
      return found;
  return nullptr;
}

class DeclarationReader : public clang::ASTConsumer {
public:
  DeclarationReader(clang::CompilerInstance &compiler,
                    std::vector<std::string> arguments)
      : compiler(compiler), arguments(std::move(arguments)) {
    collectPragmas(compiler.getPreprocessor(), pragmas);
    declared.files = valuesOf("file=");
  }

  bool HandleTopLevelDecl(clang::DeclGroupRef group) override {
    llvm::append_range(declarations, group);
    // The user's `main` has another name here, and need not return all the
    // same.
    for (clang::Decl *each : group)
      if (auto *function = dyn_cast<clang::FunctionDecl>(each);
          function && function->getIdentifier() &&
          function->getName() == "csim_main" &&
          function->getReturnType()->isIntegerType())
        function->setHasImplicitReturnZero(true);
    return true;
  }

  /// Annotates the fields of the user's structs, for `markMembers`.
  void HandleTagDeclDefinition(clang::TagDecl *tag) override {
    auto *record = dyn_cast<clang::RecordDecl>(tag);
    clang::ASTContext &context = tag->getASTContext();
    const clang::SourceManager &sources = context.getSourceManager();
    clang::SourceLocation place = sources.getExpansionLoc(tag->getLocation());
    if (!has("check") || !record || record->isInvalidDecl() ||
        record->isDependentType() || sources.isInSystemHeader(place) ||
        isHlsHeader(sources.getFilename(place)))
      return;
    for (clang::FieldDecl *field : record->fields()) {
      clang::QualType type = field->getType();
      if (field->isInvalidDecl() || !field->getIdentifier() ||
          type->isReferenceType() || type->isIncompleteType())
        continue;
      if (int64_t bytes = context.getTypeSizeInChars(type).getQuantity())
        field->addAttr(clang::AnnotateAttr::CreateImplicit(
            context,
            (memberAnnotation + llvm::Twine(bytes) + " " + field->getName())
                .str(),
            nullptr, 0));
    }
  }

  void HandleTranslationUnit(clang::ASTContext &context) override {
    if (compiler.getDiagnostics().hasErrorOccurred())
      return;
    findUsersFiles(context.getSourceManager());
    for (const clang::NamedDecl *found :
         context.getTranslationUnitDecl()->lookup(
             &context.Idents.get(std::string(testbenchSymbol) + "0")))
      if (const auto *testbench = dyn_cast<clang::VarDecl>(found))
        if (const clang::FunctionDecl *top = functionIn(testbench->getInit()))
          readParameters(top->getDefinition() ? *top->getDefinition() : *top);
    auto findSite = [&](clang::SourceLocation place) { return siteOf(place); };
    if (has("survey"))
      declared.functions = surveyFunctions(declarations, findSite);
    findAssignments(declarations, findSite, declared);
    if (!has("observe"))
      declared.assignments.clear();
    std::ofstream(valuesOf("out=").at(0)) << bittrue::stored::toText(declared);
    if (!has("check"))
      return;
    CheckPlan plan{declared.files,
                   readDirectives(pragmas, declarations, findSite),
                   valuesOf("source=").at(0),
                   has("observe"),
                   topSpan,
                   valuesOf("bitcode=").at(0)};
    compiler.getCodeGenOpts().PassBuilderCallbacks.emplace_back(
        [plan](llvm::PassBuilder &builder) { scheduleChecks(builder, plan); });
  }

private:
  bool has(llvm::StringRef word) const {
    return llvm::is_contained(arguments, word);
  }

  std::vector<std::string> valuesOf(llvm::StringRef key) const {
    std::vector<std::string> values;
    for (llvm::StringRef argument : arguments)
      if (argument.consume_front(key))
        values.push_back(argument.str());
    return values;
  }

  /// The main file is bittrue's, and names the user's in a `#line`. What was
  /// precompiled is not the user's.
  void findUsersFiles(clang::SourceManager &sources) {
    auto add = [&](llvm::StringRef file) {
      if (!file.starts_with("<") && !llvm::is_contained(declared.files, file))
        declared.files.push_back(file.str());
    };
    for (unsigned at = 1; at < sources.local_sloc_entry_size(); ++at) {
      const clang::SrcMgr::SLocEntry &entry = sources.getLocalSLocEntry(at);
      if (!entry.isFile() || entry.getFile().getIncludeLoc().isInvalid())
        continue;
      const clang::SrcMgr::FileInfo &file = entry.getFile();
      if (file.getFileCharacteristic() == clang::SrcMgr::C_User &&
          !isHlsHeader(file.getName()))
        add(file.getName());
    }
    clang::LineTableInfo &lines = sources.getLineTable();
    for (const auto &[file, directives] : lines)
      for (const clang::LineEntry &directive : directives)
        if (directive.FilenameID >= 0 &&
            directive.FileKind == clang::SrcMgr::C_User)
          add(lines.getFilename(directive.FilenameID));
  }

  std::optional<Site> siteOf(clang::SourceLocation location) const {
    clang::PresumedLoc place =
        compiler.getSourceManager().getPresumedLoc(location);
    auto file = place.isValid()
                    ? llvm::find(declared.files, place.getFilename())
                    : declared.files.end();
    if (file == declared.files.end())
      return std::nullopt;
    return Site{place.getLine(), static_cast<uint16_t>(place.getColumn()),
                static_cast<uint16_t>(file - declared.files.begin())};
  }

  void readParameters(const clang::FunctionDecl &top) {
    const clang::ASTContext &context = top.getASTContext();
    declared.top = qualifiedName(top);
    declared.site = siteOf(top.getLocation()).value_or(Site());
    topSpan = {declared.site, siteOf(top.getEndLoc()).value_or(Site())};
    for (const clang::ParmVarDecl *parameter : top.parameters()) {
      Declared::Parameter &own = declared.parameters.emplace_back(
          parameterOf(parameter->getOriginalType(), context));
      own.name = parameter->getName();
      own.site = siteOf(parameter->getLocation()).value_or(Site());
      own.depth = depthOfPort(pragmas, top, own.name,
                              [&](auto place) { return siteOf(place); });
    }
    Declared::Parameter &result = declared.parameters.emplace_back(
        parameterOf(top.getReturnType().getNonReferenceType(), context));
    result.name = "return";
    result.site = declared.site;
    if (result.passing != Parameter::Value)
      result.problem = "it is a pointer; return the number itself";
  }

  clang::CompilerInstance &compiler;
  std::vector<std::string> arguments;
  Declared declared;
  Span topSpan;
  std::vector<Pragma> pragmas;
  std::vector<const clang::Decl *> declarations;
};

class Action : public clang::PluginASTAction {
  std::unique_ptr<clang::ASTConsumer>
  CreateASTConsumer(clang::CompilerInstance &compiler,
                    llvm::StringRef) override {
    return std::make_unique<DeclarationReader>(compiler, arguments);
  }
  bool ParseArgs(const clang::CompilerInstance &,
                 const std::vector<std::string> &given) override {
    arguments = given;
    return !arguments.empty();
  }
  ActionType getActionType() override { return AddBeforeMainAction; }

  std::vector<std::string> arguments;
};

const clang::FrontendPluginRegistry::Add<Action>
    registration("csim", "checks HLS C++ for undefined behaviour");

} // namespace
} // namespace csim::plugin
