// A function to run, with what goes in and what comes out.
#pragma once

#include "ir/ElementType.h"
#include "ir/Module.h"

#include "llvm/ADT/SmallVector.h"

namespace bittrue {

using Shape = llvm::SmallVector<int64_t, 4>;
/// In the shape of a Port, a size that is only known at run time.
constexpr int64_t dynamicSize = INT64_MIN;

/// Of a `!quant.uniform` type: the stored integer q stands for the real number
/// scale * (q - zeroPoint).
struct Quantization {
  /// One of each, or one for each index along `axis`.
  std::vector<double> scales;
  std::vector<int64_t> zeroPoints;
  std::optional<unsigned> axis = {};
  /// The stored integers that the type allows, both ends included.
  int64_t lowest = 0, highest = 0;
};

/// How a port makes one of its own numbers out of any other.
struct Fitting {
  /// In the order of the HLS types' modes.
  enum class Rounding {
    HalfUp,
    HalfToZero,
    HalfDown,
    HalfAway,
    HalfEven,
    Down,
    ToZero
  };

  Rounding rounding = Rounding::Down;
  bool saturates = false;
};

/// One argument or result.
struct Port {
  enum class Form { Scalar, Tensor, Memref };

  /// `arg0`, `ret1`, ... In C++ it is the parameter's, and that is the `label`.
  std::string name;
  Form form = Form::Scalar;
  ElementType type = {};
  Shape shape = {};
  /// The user's own name for the buffer, where the IR has one.
  std::string label = {};
  Location location = {};
  /// Set where the argument's values become addresses, loop bounds or shift
  /// amounts: trials tend to be defined and short in [0, likelyBelow).
  std::optional<int64_t> likelyBelow = {};
  /// Whether the argument's values become divisors.
  bool likelyNonzero = false;
  /// Where `type` is the storage type of a quantised one.
  std::optional<Quantization> quantization = {};
  Fitting fitting = {};
  /// Whether it is an input stream. As an output it then has a cell for each
  /// item that the call left in it.
  bool isFed = false;
  /// Of such a stream whose length is dynamic: how a generated trial fills it.
  struct Feed {
    int64_t items;
    /// Whether the kernel also does with fewer, or with none.
    bool isPolled = false;
    /// Whether this is the bit that ends a packet, and so is set at the end.
    bool marksEnd = false;
  };
  std::optional<Feed> feed = {};
  /// Whether it is an array or a stream of C++, which hold any tensor in rows.
  bool isFlat = false;
};

struct Signature {
  std::vector<Port> arguments;
  std::vector<Port> results;

  /// The results, then the memref arguments: the order of every engine's
  /// outputs.
  std::vector<Port> outputs() const;
};

/// What running it has shown of a kernel that is not IR.
struct Foreign {
  virtual ~Foreign() = default;

  uint64_t stateCells = 0;
  /// For each argument, whether a call may change it.
  std::vector<bool> written;
};

struct Kernel {
  /// Empty, but for its name, if the kernel is `foreign`.
  std::shared_ptr<const Module> module;
  /// The symbol of the function to run.
  std::string top;
  Location location;
  /// The ports as the IR declares them, else as hinted: the interpreter's
  /// reading, and that of the user's data.
  Signature declared;
  /// The ports by their hint letters alone: the reading of the JIT and of
  /// C-sim. It differs from `declared` in signs only.
  Signature hinted;
  std::shared_ptr<Foreign> foreign = nullptr;
  /// The value of `--rounding`, and the module before that was applied.
  std::string rounding = {};
  std::shared_ptr<const Module> unrounded = nullptr;
};

/// The names that `findKernel` could be given for the file's kernels; with
/// `top`, that one if the module has it.
std::vector<std::string> functionsToRun(std::shared_ptr<const Module> module,
                                        llvm::StringRef top = "");

/// The function named `top`; if that is empty the one marked `top`, else the
/// only one that nothing calls.
llvm::Expected<Kernel> findKernel(std::shared_ptr<const Module> module,
                                  llvm::StringRef top = "");

} // namespace bittrue
