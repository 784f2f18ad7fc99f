#include "tests/fuzz/programs/Harness.h"

#include <gmock/gmock.h>

using namespace bittrue;
using namespace bittrue::harness;

namespace {

/// Whether the faulty IR shows on the interpreter or in lint: by its opcodes,
/// or by its types, which is how C-sim reads it.
bool shows(const Program &program, const std::string &ir) {
  Kernel kernel = kernelOf(ir, program);
  if (!lintError(kernel).empty())
    return true;
  std::vector<mlir::Operation *> suspects;
  for (const Suspicion &suspicion : lint(*kernel.module))
    if (suspicion.op)
      suspects.push_back(suspicion.op);
  std::vector<Trial> trials = trialsFor(program);
  std::vector<Outcome> meaning = meaningOf(program, trials);
  return firstDifference(meaning, interpret(kernel, trials)) ||
         firstDifference(meaning,
                         interpret(readByTypes(kernel, suspects), trials));
}

TEST(SeededFaults, EachReachesItsEnginesAndShows) {
  ASSERT_GE(allFaults().size(), 20U);
  for (const Fault &fault : allFaults()) {
    SCOPED_TRACE(fault.name.str());
    bool isLowering = fault.stage == Fault::Stage::Lowering;
    bool isEmitter = fault.stage == Fault::Stage::Emitter;
    bool found = false;
    for (uint64_t index = 0; index < 2000 && !found; ++index) {
      Program program = generateProgram(5, index);
      std::string sound = must(prepare(program)).interp;
      Subject subject = must(prepare(program, &fault));
      const std::string &faulty = isLowering ? subject.jit : subject.csim;
      ASSERT_EQ(subject.interp, isLowering || isEmitter ? sound : faulty);
      ASSERT_EQ(subject.jit, isEmitter ? sound : faulty);
      ASSERT_EQ(subject.csim, isLowering ? sound : faulty);
      found = faulty != sound && shows(program, faulty);
    }
    EXPECT_TRUE(found);
  }
}

TEST(SeededFaults, AreFoundByName) {
  for (const Fault &fault : allFaults())
    EXPECT_EQ(findFault(fault.name), &fault);
  EXPECT_EQ(findFault("typo"), nullptr);
}

} // namespace
