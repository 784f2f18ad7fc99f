// One inference of an int8 MobileNet in the interpreter, beside MLIR's loops.
#include "bench/suite/Peer.h"
#include "sim/Engines.h"
#include "sim/csim/Build.h"
#include "support/Installation.h"

#include <fstream>
#include <random>

namespace bittrue::bench {
namespace {

/// The layers of MobileNet V1 at a width of 0.75 on 224x224 pixels. Weights and
/// biases are arguments.
class MobileNet {
public:
  MobileNet() {
    argument({1, size, size, depth}, 8);
    layer("conv2d", 3, 2, 24);
    for (int64_t channels :
         {48, 96, 96, 192, 192, 384, 384, 384, 384, 384, 384, 768, 768}) {
      layer("depthwise_conv2d", 3, channels > depth && depth > 24 ? 2 : 1,
            depth);
      layer("conv2d", 1, 1, channels);
    }
    layer("depthwise_conv2d", 7, 1, depth);
    layer("conv2d", 1, 1, 1000);
  }

  std::string text() const {
    std::string head =
        llvm::formatv("func.func @net({0}) -> {1} {{\n",
                      llvm::join(arguments, ", "), activations(8));
    for (auto [name, value, width] : {std::tuple("zero", 0, 8),
                                      {"zp", -5, 8},
                                      {"none", 0, 32},
                                      {"times", 1518500250, 32},
                                      {"shift", 40, 8}})
      head += llvm::formatv("%{0} = \"tosa.const\"() <{{values = dense<{1}> : "
                            "{2}}> : () -> {2}\n",
                            name, value, tensor({1}, width));
    return head + body + "return " + last + " : " + activations(8) + "\n}\n";
  }

  int64_t multiplyAdds = 0;

private:
  static std::string tensor(const Shape &shape, unsigned width) {
    return llvm::formatv("tensor<{0:$[x]}xi{1}>", llvm::iterator_range(shape),
                         width);
  }
  std::string activations(unsigned width) const {
    return tensor({1, size, size, depth}, width);
  }
  std::string argument(const Shape &shape, unsigned width) {
    std::string name = "%arg" + std::to_string(arguments.size());
    arguments.push_back(name + ": " + tensor(shape, width));
    return name;
  }

  void layer(llvm::StringRef op, int64_t taps, int64_t stride,
             int64_t channels) {
    Shape weights = op == "conv2d" ? Shape{channels, taps, taps, depth}
                                   : Shape{taps, taps, depth, 1};
    std::string input = activations(8), weight = argument(weights, 8);
    int64_t after = taps == 3, before = after && stride == 1;
    size = (size + before + after - taps) / stride + 1;
    depth = channels;
    multiplyAdds += llvm::product_of(weights, size * size);
    std::string name = "%layer" + std::to_string(arguments.size());
    body += llvm::formatv(
        "{0}_sum = tosa.{1} {2}, {3}, {4}, %zp, %zero {{pad = array<i64: {5}, "
        "{6}, "
        "{5}, {6}>, stride = array<i64: {7}, {7}>, dilation = array<i64: 1, "
        "1>, "
        "acc_type = i32} : ({8}, {9}, {10}, tensor<1xi8>, tensor<1xi8>) -> "
        "{11}\n"
        "{0}_scaled = tosa.rescale {0}_sum, %times, %shift, %none, %zp "
        "{{scale32 = "
        "true, rounding_mode = DOUBLE_ROUND, per_channel = false, "
        "input_unsigned = false, output_unsigned = false} : ({11}, "
        "tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi8>) -> {12}\n"
        "{0} = tosa.clamp {0}_scaled {{min_val = -100 : i8, max_val = 127 : "
        "i8} "
        ": ({12}) -> {12}\n",
        name, op, last, weight, argument({channels}, 32), before, after, stride,
        input, tensor(weights, 8), tensor({channels}, 32), activations(32),
        activations(8));
    last = name;
  }

  int64_t size = 224, depth = 3;
  std::vector<std::string> arguments;
  std::string body, last = "%arg0";
};

/// The peer is the JIT at -O3, without its compile. `peak_MB` is that of a
/// whole `check` on the interpreter alone.
void interpreterOnMobileNet(benchmark::State &state) {
  MobileNet net;
  Kernel kernel = must(findKernel(must(Module::parse(net.text(), "net"))));
  Trial trial;
  std::mt19937 random(1);
  for (const Port &port : kernel.declared.arguments) {
    Tensor &tensor = trial.emplace_back(port.type, port.shape);
    for (size_t cell = 0; cell < tensor.size(); ++cell)
      tensor.setBits(cell, static_cast<int8_t>(random()));
  }
  auto jit = must(makeTimedJit(kernel, {.optLevel = 3}));
  auto interpret = [&] {
    return must(Interpreter::compile(kernel)).run(trial)[0];
  };
  if (interpret().outputs != must(jit->run(trial))[0].outputs)
    return state.SkipWithError("the interpreter and the JIT differ");
  besidePeer(
      state, [&] { return secondsOf(interpret); },
      [&] { return must(jit->time(trial, 1)).count() / 1e9; });

  ScratchFile file;
  std::ofstream(file.path()) << net.text();
  state.counters["multiply_adds"] = net.multiplyAdds;
  timeBittrue(state, {"check", file.path(), "--engines=interp", "--trials=1"});
}
BENCHMARK(interpreterOnMobileNet)->Apply(rounds<3>);

} // namespace
} // namespace bittrue::bench
