// Keeps, while a program runs on one lane, the value of a Lineage that each
// register and each cell holds.
#pragma once

#include "interp/machine/Cells.h"
#include "interp/observe/Lineage.h"

namespace bittrue::interp {

/// Not every instruction is watched. So what a place is known to hold counts
/// only as long as the place has those bits.
class Heritage {
public:
  using Id = Lineage::Id;
  using Kind = Lineage::Value::Kind;

  struct Operand {
    uint32_t offset;
    unsigned width;
    bool isConstant = false;
  };

  /// Says whose instruction has run. False once the lineage is full.
  bool begin(uint32_t op, Id scope);
  void beginRun() { ++run; }
  Id enterScope(Lineage::Scope scope);

  Id of(Frame frame, Operand operand);
  Id of(const Buffer &buffer, uint64_t cell);

  void setArgument(Frame frame, Operand reg, Lineage::Input input);
  void setArgument(const Buffer &buffer, Lineage::Input first);
  /// The buffer is a new one.
  void forget(const Buffer *buffer) { memory.erase(buffer); }

  void compute(Frame frame, uint64_t what, llvm::ArrayRef<Operand> operands,
               Operand result);
  /// The same, but no value is made unless an operand depends on an argument.
  void computeIndex(Frame frame, llvm::ArrayRef<Operand> operands,
                    Operand result);
  /// With `isChosen`, a branch may have led to it.
  void move(Frame frame, Operand from, uint32_t to, bool isChosen);
  void test(Frame frame, Operand condition);

  /// Which of the indices depends on an argument, before any scaling.
  Id addressIn(Frame frame, llvm::ArrayRef<Operand> indices);
  /// Of `bytes` bytes from that one on. They may be parts of cells.
  void load(Frame frame, Operand to, const Buffer &buffer, uint64_t byte,
            uint64_t bytes, Id address);
  void store(Frame frame, Operand from, const Buffer &buffer, uint64_t byte,
             uint64_t bytes, Id address);
  void copy(const Buffer &from, uint64_t source, const Buffer &to,
            uint64_t target);

  /// Takes registers from one frame to another.
  void send(Frame frame, llvm::ArrayRef<Slot> slots);
  void receive(Frame frame, llvm::ArrayRef<Slot> slots);

  Lineage lineage;
  bool isFull = false;

private:
  struct Bits {
    const void *first;
    unsigned width;
    bool isPoison;

    Bits(Frame frame, Operand reg)
        : first(frame + reg.offset + 1), width(reg.width),
          isPoison(frame[reg.offset]) {}
    Bits(const Buffer &buffer, uint64_t cell)
        : first(buffer.at(cell)), width(buffer.width),
          isPoison(!buffer.isBare && buffer.shadow[cell]) {}
    uint64_t low() const;
  };
  struct Contents {
    llvm::DenseMap<uint64_t, Id> cells;
    std::optional<Lineage::Input> argument;
  };

  Id add(Kind kind, Bits bits, std::array<Id, 3> sources = {},
         uint64_t what = 0);
  /// 0 if the register is not known to hold a value.
  Id find(Frame frame, Operand operand) const;

  llvm::DenseMap<const uint64_t *, Id> registers;
  llvm::DenseMap<const Buffer *, Contents> memory;
  std::vector<Id> sent;
  uint32_t op = 0, run = 0;
  Id scope = 0;
};

} // namespace bittrue::interp
