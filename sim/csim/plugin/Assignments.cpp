#include "sim/csim/plugin/Assignments.h"

#include "sim/csim/plugin/Layouts.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/TypeLoc.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/SaveAndRestore.h"

namespace csim::plugin {
namespace {

/// The variable or the member that `target` is, or is a cell of.
const clang::ValueDecl *variableOf(const clang::Expr *target) {
  target = target->IgnoreParenImpCasts();
  if (const auto *cell = dyn_cast<clang::ArraySubscriptExpr>(target))
    return variableOf(cell->getBase());
  if (const auto *unary = dyn_cast<clang::UnaryOperator>(target))
    return variableOf(unary->getSubExpr());
  if (const auto *sum = dyn_cast<clang::BinaryOperator>(target))
    return variableOf(sum->getLHS());
  if (const auto *call = dyn_cast<clang::CXXOperatorCallExpr>(target))
    return variableOf(call->getArg(0));
  if (const auto *member = dyn_cast<clang::MemberExpr>(target))
    return member->getMemberDecl();
  const auto *name = dyn_cast<clang::DeclRefExpr>(target);
  return name ? name->getDecl() : nullptr;
}

class AssignmentFinder : public clang::ConstDynamicRecursiveASTVisitor {
public:
  AssignmentFinder(const clang::ASTContext &context, FindSite siteOf,
                   Declared &declared)
      : context(context), siteOf(siteOf), declared(declared) {
    ShouldVisitTemplateInstantiations = true;
  }

  bool TraverseDecl(const clang::Decl *declaration) override {
    if (!declaration || !siteOf(declaration->getLocation()))
      return true;
    llvm::SaveAndRestore outerOwner(owner,
                                    dyn_cast<clang::NamedDecl>(declaration));
    const auto *inner = dyn_cast<clang::FunctionDecl>(declaration);
    llvm::SaveAndRestore outerFunction(function, inner ? inner : function);
    return DynamicRecursiveASTVisitorBase::TraverseDecl(declaration);
  }

  bool VisitVarDecl(const clang::VarDecl *variable) override {
    if (!isa<clang::ParmVarDecl>(variable))
      add(variable->getSourceRange(), variable->getNameAsString(),
          context.getBaseElementType(variable->getType()),
          /*isDeclaration=*/true);
    return true;
  }

  bool
  VisitCXXOperatorCallExpr(const clang::CXXOperatorCallExpr *call) override {
    if (!call->isAssignmentOp() && call->getOperator() != clang::OO_PlusPlus &&
        call->getOperator() != clang::OO_MinusMinus)
      return true;
    const clang::Expr *target = call->getArg(0)->IgnoreImpCasts();
    if (const clang::ValueDecl *variable = variableOf(target))
      add(call->getSourceRange(), variable->getNameAsString(),
          target->getType());
    return true;
  }

  bool VisitExplicitCastExpr(const clang::ExplicitCastExpr *cast) override {
    add(cast->getSourceRange(), "a cast", cast->getType());
    return true;
  }

  bool VisitReturnStmt(const clang::ReturnStmt *statement) override {
    if (function)
      add(statement->getSourceRange(),
          "the result of " + function->getNameAsString(),
          function->getReturnType());
    return true;
  }

  bool VisitTemplateSpecializationTypeLoc(
      clang::TemplateSpecializationTypeLoc written) override {
    const clang::TemplateDecl *pattern =
        written.getTypePtr()->getTemplateName().getAsTemplateDecl();
    const clang::SourceManager &sources = context.getSourceManager();
    std::optional<Span> span =
        spanOf({sources.getSpellingLoc(written.getTemplateNameLoc()),
                sources.getSpellingLoc(written.getRAngleLoc())});
    Format format = formatOf(written.getType(), context);
    if (span && pattern && isHlsNumber(written.getType(), format) &&
        llvm::is_contained({"ap_fixed", "ap_ufixed", "ap_int", "ap_uint"},
                           pattern->getName()))
      declared.spellings.push_back(
          {*span, format, owner ? owner->getNameAsString() : "",
           isa_and_present<clang::TypedefNameDecl>(owner)});
    return true;
  }

private:
  static bool isHlsNumber(clang::QualType type, const Format &format) {
    return type->isRecordType() && (format.element.kind == Element::Integer ||
                                    format.element.kind == Element::Fixed);
  }

  std::optional<Span> spanOf(clang::SourceRange range) const {
    std::optional<Site> first = siteOf(range.getBegin()),
                        last = siteOf(range.getEnd());
    return first && last ? std::optional(Span{*first, *last}) : std::nullopt;
  }

  /// Any variable is kept, since it may be one that is never set.
  void add(clang::SourceRange range, std::string name, clang::QualType type,
           bool isDeclaration = false) {
    Format format = formatOf(type, context);
    if (std::optional<Span> span = spanOf(range);
        span && (isDeclaration || isHlsNumber(type, format)))
      declared.assignments.push_back({*span, std::move(name), format});
  }

  const clang::ASTContext &context;
  FindSite siteOf;
  Declared &declared;
  const clang::NamedDecl *owner = nullptr;
  const clang::FunctionDecl *function = nullptr;
};

} // namespace

void findAssignments(llvm::ArrayRef<const clang::Decl *> declarations,
                     FindSite siteOf, Declared &declared) {
  for (const clang::Decl *declaration : declarations)
    AssignmentFinder(declaration->getASTContext(), siteOf, declared)
        .TraverseDecl(declaration);
}

} // namespace csim::plugin
