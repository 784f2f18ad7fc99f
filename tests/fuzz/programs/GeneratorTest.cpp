#include "ir/ast/AlloSource.h"
#include "ir/ast/Inference.h"
#include "ir/ast/Passes.h"
#include "ir/ast/Walk.h"
#include "tests/fuzz/programs/Harness.h"

#include <gmock/gmock.h>

using namespace bittrue;
using namespace bittrue::harness;
using testing::HasSubstr;
using testing::Not;

namespace {

void forEachProgram(uint64_t count, const GeneratorOptions &options,
                    llvm::function_ref<void(const Program &)> visit) {
  for (uint64_t index = 0; index < count && !testing::Test::HasFailure();
       ++index)
    visit(generateProgram(7, index, options));
}

std::string irOf(uint64_t count, const GeneratorOptions &options) {
  std::string text;
  forEachProgram(count, options, [&](const Program &program) {
    text += must(prepare(program)).interp;
  });
  return text;
}

void expectAll(const std::string &text, llvm::StringRef words) {
  for (llvm::StringRef word : llvm::split(words, ','))
    EXPECT_TRUE(llvm::StringRef(text).contains(word)) << word.str();
}

TEST(ProgramGenerator, DependsOnlyOnItsArguments) {
  auto text = [](uint64_t seed, uint64_t index) {
    return toString(generateProgram(seed, index).source);
  };
  std::string first = text(1, 2);
  EXPECT_NE(text(2, 1), first);
  EXPECT_NE(text(1, 3), first);
  EXPECT_EQ(text(1, 2), first);
}

TEST(ProgramGenerator, ReachesEveryOpAndWidthClass) {
  std::set<ast::Op> ops;
  std::set<ast::Operation::Kind> operations;
  std::set<ast::Type::Kind> kinds;
  std::set<unsigned> widths;
  forEachProgram(1500, {}, [&](const Program &program) {
    const ast::Block &functions = program.source.functions;
    forEachOperation(functions,
                     [&](auto &each) { operations.insert(each.kind); });
    forEachExpr(functions, [&](const ast::Expr &expr) {
      ops.insert(expr->op);
      kinds.insert(expr->type.kind);
      if (expr->op == ast::Op::Load && expr->type.isInteger())
        widths.insert(expr->type.width);
    });
  });
  EXPECT_EQ(ops.size(), ast::opCount);
  EXPECT_EQ(operations.size(), ast::operationKindCount);
  EXPECT_EQ(kinds.size(), 6U);
  EXPECT_THAT(widths, testing::IsSupersetOf(
                          {1,  2,  3,  7,  8,   9,   15,  16,  17,  31, 32,
                           33, 63, 64, 65, 127, 128, 129, 255, 256, 257}));
  EXPECT_GT(*widths.rbegin(), 257U);
}

TEST(ProgramGenerator, ReachesTheFrontendsOps) {
  std::string text = irOf(1500, {});
  expectAll(
      text,
      "addi,subi,muli,divsi,divui,floordivsi,ceildivsi,ceildivui,remsi,"
      "remui,minsi,minui,maxsi,maxui,shli,shrsi,shrui,andi,ori,xori,cmpi,"
      "select,extsi,extui,trunci,bitcast,index_cast ,index_castui,addf,"
      "subf,mulf,divf,negf,cmpf,sitofp,uitofp,fptosi,fptoui,add_fixed,"
      "sub_fixed,mul_fixed,div_fixed,min_fixed,max_fixed,shl_fixed,"
      "shr_fixed,cmp_fixed,fixed_to_fixed,int_to_fixed,fixed_to_int,"
      "float_to_fixed,fixed_to_float,hcl.get_bit,allo.get_slice,set_bit,"
      "set_slice,bit_reverse,get_global,func.call,_xcel0,scf.while,"
      "math.exp,math.log,math.sin,math.sqrt,math.tanh,memref.dim,memref<?x?x");
  EXPECT_GE(opsIn(text), 30U * 1500);
}

TEST(ProgramGenerator, PoliciesReachWhatPassesWorkOn) {
  expectAll(irOf(500, {.policy = Policy::Loops, .upstreamOnly = true}),
            "affine.for,scf.for,scf.parallel,iter_args,affine.if,scf.if,"
            "affine.apply,to min affine_map, step 3, to 0 {,symbol(,* (-1), "
            "floordiv , ceildiv , mod ,memref.subview,memref.cast,"
            "memref.collapse_shape,func.call");
  expectAll(
      irOf(1500, {.policy = Policy::Linalg}),
      "linalg.generic,linalg.index,\"reduction\",linalg.fill,linalg.copy,"
      "linalg.add,linalg.sub,linalg.mul,linalg.transpose,linalg.broadcast,"
      "linalg.matmul,linalg.matvec");
}

TEST(ProgramGenerator, KeepsToItsOptions) {
  for (unsigned maxWidth : {1, 2, 7, 8, 32, 64})
    forEachProgram(100, {.maxWidth = maxWidth}, [&](const Program &program) {
      forEachExpr(
          must(inferTypes(program.source)).functions,
          [&](const ast::Expr &expr) {
            EXPECT_TRUE(expr->type.isIndex() || expr->type.width <= maxWidth)
                << toString(expr);
          });
    });
  std::string upstream =
      irOf(200, {.manner = ast::Manner::HeteroCL, .upstreamOnly = true});
  EXPECT_THAT(upstream, Not(HasSubstr("hcl.")));
  EXPECT_THAT(irOf(200, {.upstreamOnly = true}), Not(HasSubstr("unsigned")));
  EXPECT_THAT(irOf(200, {.integersOnly = true}),
              Not(testing::ContainsRegex("Fixed|f32|f64")));
  forEachProgram(300, {.alloSource = true}, [](const Program &program) {
    EXPECT_THAT(must(toAlloSource(program.source)), HasSubstr("def kernel("));
  });
}

TEST(ProgramGenerator, PassesKeepTheMeaning) {
  forEachProgram(200, {}, [](const Program &program) {
    std::vector<Trial> trials = trialsFor(program, 8);
    Program lowered{must(runPasses(program.source)), program.manner};
    EXPECT_EQ(
        firstDifference(meaningOf(program, trials), meaningOf(lowered, trials)),
        std::nullopt)
        << toString(program.source);
  });
}

TEST(ProgramGenerator, ProgramsAreDefinedAndTheirIrIsSound) {
  for (const GeneratorOptions &options :
       {GeneratorOptions{}, {.upstreamOnly = true}, {.maxWidth = 3}})
    forEachProgram(200, options, [](const Program &program) {
      std::string ir = must(prepare(program)).interp;
      Kernel kernel = kernelOf(ir, program);
      std::vector<Trial> trials = trialsFor(program);
      EXPECT_EQ(lintError(kernel), "") << ir;
      EXPECT_EQ(firstDifference(meaningOf(program, trials),
                                interpret(kernel, trials)),
                std::nullopt)
          << ir;
    });
}

} // namespace
