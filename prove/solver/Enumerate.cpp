// Compiles the gates to a loop over vectors, and runs it on every input.
#include "interp/semantics/Real.h"
#include "prove/solver/Solvers.h"
#include "sim/jit/Backend.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

#include <thread>

namespace bittrue::prove {
namespace {

using llvm::Value;

constexpr unsigned lanes = 16;
constexpr uint64_t noInput = UINT64_MAX;
/// Gives the first input from `from` up to `to` that sets the last gate. The
/// bits of an input's number are those of the input gates, the first lowest.
using Scan = uint64_t(uint64_t from, uint64_t to);

class ScanWriter {
public:
  ScanWriter(const Query &query, llvm::Module &code)
      : code(code), b(code.getContext()) {
    llvm::Type *word = b.getInt64Ty();
    auto *scan = llvm::Function::Create(
        llvm::FunctionType::get(word, {word, word}, false),
        llvm::Function::ExternalLinkage, "scan", code);
    scan->addFnAttr("min-legal-vector-width", "512");
    auto block = [&] {
      return llvm::BasicBlock::Create(code.getContext(), "", scan);
    };
    entry = block();
    llvm::BasicBlock *loop = block(), *next = block(), *found = block();
    llvm::BasicBlock *none = block();
    b.SetInsertPoint(entry);
    b.CreateBr(loop);

    b.SetInsertPoint(loop);
    llvm::PHINode *counter = b.CreatePHI(word, 2);
    first = counter;
    for (const Gate &gate : query.gates)
      values.push_back(translate(gate));
    Value *holds = values.back();
    for (Value *isInRange : inRange)
      holds = b.CreateAnd(holds, isInRange);
    Value *mask =
        b.CreateZExt(b.CreateBitCast(holds, b.getIntNTy(lanes)), word);
    b.CreateCondBr(b.CreateIsNull(mask), next, found);

    b.SetInsertPoint(next);
    Value *later = b.CreateAdd(counter, b.getInt64(lanes));
    b.CreateCondBr(b.CreateICmpULT(later, scan->getArg(1)), loop, none);
    counter->addIncoming(scan->getArg(0), entry);
    counter->addIncoming(later, next);

    b.SetInsertPoint(found);
    b.CreateRet(
        b.CreateAdd(counter, b.CreateBinaryIntrinsic(llvm::Intrinsic::cttz,
                                                     mask, b.getTrue())));
    b.SetInsertPoint(none);
    b.CreateRet(b.getInt64(noInput));
  }

  unsigned inputBits = 0;

private:
  llvm::VectorType *words(unsigned width) {
    return llvm::FixedVectorType::get(b.getIntNTy(width), lanes);
  }
  llvm::VectorType *floats(unsigned width) {
    return llvm::FixedVectorType::get(
        width == 32 ? b.getFloatTy() : b.getDoubleTy(), lanes);
  }
  Value *number(const Gate &gate, unsigned width) {
    return llvm::ConstantInt::get(words(width), llvm::APInt(width, gate.words));
  }

  /// In a word of 32 bits or more, which only a Resize reads.
  Value *input(const Gate &gate) {
    unsigned place = std::exchange(inputBits, inputBits + gate.width);
    llvm::VectorType *type = words(gate.width > 32 ? 64 : 32);
    Value *bits =
        b.CreateVectorSplat(lanes, b.CreateTrunc(b.CreateLShr(first, place),
                                                 type->getElementType()));
    if (place < std::countr_zero(lanes))
      bits = b.CreateOr(bits, b.CreateLShr(b.CreateStepVector(type), place));
    bits = b.CreateAnd(bits, llvm::maskTrailingOnes<uint64_t>(gate.width));
    if (!gate.words.empty()) {
      inRange.push_back(
          b.CreateICmpULT(bits, number(gate, type->getScalarSizeInBits())));
      // The gates count on the range.
      bits = b.CreateSelect(inRange.back(), bits,
                            llvm::Constant::getNullValue(type));
    }
    return bits;
  }

  Value *pick(const Gate &gate) {
    llvm::ArrayRef<uint32_t> entries =
        llvm::ArrayRef(gate.operands).drop_front();
    Value *index = values[gate.operands.front()];
    std::vector<llvm::Constant *> constants;
    for (uint32_t each : entries)
      if (auto *constant = llvm::dyn_cast<llvm::Constant>(values[each]))
        constants.push_back(constant->getSplatValue());
    if (constants.size() < entries.size()) {
      Value *chosen = values[entries.front()];
      for (auto [at, each] : llvm::drop_begin(llvm::enumerate(entries)))
        chosen = b.CreateSelect(
            b.CreateICmpEQ(index, llvm::ConstantInt::get(index->getType(), at)),
            values[each], chosen);
      return chosen;
    }
    auto *type = llvm::ArrayType::get(b.getIntNTy(gate.width), entries.size());
    auto *table = new llvm::GlobalVariable(
        code, type, true, llvm::GlobalValue::PrivateLinkage,
        llvm::ConstantArray::get(type, constants));
    return b.CreateMaskedGather(
        words(gate.width), b.CreateGEP(type->getElementType(), table, index),
        llvm::Align(4));
  }

  Value *translate(const Gate &gate) {
    using enum Gate::Op;
    using Binary = llvm::Instruction;
    auto at = [&](size_t operand) { return values[gate.operands[operand]]; };
    static constexpr Binary::BinaryOps binaries[] = {
        Binary::Add,  Binary::Sub,  Binary::Mul, Binary::And,
        Binary::Or,   Binary::Xor,  Binary::Shl, Binary::LShr,
        Binary::AShr, Binary::SDiv, Binary::SRem};
    // No processor divides vectors of integers. Doubles are exact for these.
    if ((gate.op == Divide || gate.op == Remainder) && gate.width == 32 &&
        !llvm::isa<llvm::Constant>(at(1))) {
      Value *dividend = b.CreateSIToFP(at(0), floats(64));
      Value *quotient = b.CreateFPToSI(
          b.CreateFDiv(dividend, b.CreateSIToFP(at(1), floats(64))), words(32));
      return gate.op == Divide
                 ? quotient
                 : b.CreateSub(at(0), b.CreateMul(quotient, at(1)));
    }
    if (gate.op >= Add && gate.op <= Remainder)
      return b.CreateBinOp(binaries[int(gate.op) - int(Add)], at(0), at(1));
    switch (gate.op) {
    case Input:
      return input(gate);
    case Constant:
      return number(gate, gate.width);
    case Equal:
      return b.CreateICmpEQ(at(0), at(1));
    case Less:
      return b.CreateICmpSLT(at(0), at(1));
    case Select:
      return b.CreateSelect(at(0), at(1), at(2));
    case Resize:
    case ResizeSigned:
      return b.CreateIntCast(at(0), words(gate.width), gate.op == ResizeSigned);
    case Pick:
      return pick(gate);
    default:
      return b.CreateBitCast(translateFloat(gate), words(gate.width));
    }
  }

  Value *translateFloat(const Gate &gate) {
    using enum Gate::Op;
    if (gate.op == FloatFromInteger)
      return b.CreateSIToFP(values[gate.operands[0]], floats(gate.width));
    auto real = [&](uint32_t operand) {
      Value *bits = values[operand];
      return b.CreateBitCast(bits,
                             floats(bits->getType()->getScalarSizeInBits()));
    };
    Value *x = real(gate.operands.front()), *y = real(gate.operands.back());
    switch (gate.op) {
    case FloatAdd:
      return b.CreateFAdd(x, y);
    case FloatSubtract:
      return b.CreateFSub(x, y);
    case FloatMultiply:
      return b.CreateFMul(x, y);
    case FloatDivide:
      return b.CreateFDiv(x, y);
    case FloatConvert:
      return b.CreateFPCast(x, floats(gate.width));
    case FloatToInteger:
      return b.CreateFreeze(b.CreateFPToSI(x, words(64)));
    default:
      auto has = [&](unsigned relation, int predicate) {
        return gate.words[0] & relation ? predicate : 0;
      };
      return b.CreateFCmp(llvm::CmpInst::Predicate(
                              has(semantics::Less, llvm::CmpInst::FCMP_OLT) |
                              has(semantics::Same, llvm::CmpInst::FCMP_OEQ) |
                              has(semantics::Greater, llvm::CmpInst::FCMP_OGT)),
                          x, y);
    }
  }

  llvm::Module &code;
  llvm::IRBuilder<> b;
  llvm::BasicBlock *entry = nullptr;
  /// The number of the first lane's input.
  Value *first = nullptr;
  std::vector<Value *> values, inRange;
};

uint64_t scanOnThreads(Scan *scan, uint64_t count, unsigned threads) {
  constexpr uint64_t piece = 1 << 20;
  std::atomic<uint64_t> next = 0, least = noInput;
  std::vector<std::jthread> running(threads);
  for (std::jthread &thread : running)
    thread = std::jthread([&] {
      for (uint64_t from;
           (from = next.fetch_add(piece)) < std::min(count, least.load());) {
        uint64_t found = scan(from, std::min(from + piece, count)),
                 known = least;
        while (found < known && !least.compare_exchange_weak(known, found))
          ;
      }
    });
  running.clear();
  return least;
}

} // namespace

Answer runEveryInput(const Query &query) {
  static std::unique_ptr<Backend> backend =
      llvm::expectedToOptional(Backend::create()).value_or(nullptr);
  if (!backend)
    return {};
  llvm::Module code("scan", backend->context());
  code.setDataLayout(backend->dataLayout());
  unsigned bits = ScanWriter(query, code).inputBits;
  backend->optimise(code, 1);
  auto scan = llvm::expectedToOptional(backend->load(code, 2, "scan"));
  if (!scan)
    return {};
  uint64_t found = scanOnThreads(reinterpret_cast<Scan *>(*scan),
                                 uint64_t{1} << bits, query.threads);
  if (found == noInput)
    return {Answer::Kind::Never};
  Answer answer{Answer::Kind::Found};
  for (const Gate &gate : query.gates)
    if (gate.op == Gate::Op::Input) {
      answer.inputs.push_back(
          {found & llvm::maskTrailingOnes<uint64_t>(gate.width)});
      found >>= gate.width;
    }
  return answer;
}

} // namespace bittrue::prove
