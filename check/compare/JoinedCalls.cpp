#include "check/compare/JoinedCalls.h"

#include "ir/Repeat.h"

namespace bittrue {

JoinedCalls::JoinedCalls(const Kernel &single, llvm::ArrayRef<Trial> calls,
                         llvm::ArrayRef<Port> globals)
    : kernel(repeatCalls(single, calls.size(), globals)), calls(calls.size()),
      results(single.declared.results.size() + globals.size()),
      buffers(single.declared.outputs().size() -
              single.declared.results.size()) {
  for (const Trial &call : calls)
    llvm::append_range(arguments, call);
}

Outcome JoinedCalls::join(llvm::ArrayRef<Outcome> outcomes) const {
  Outcome all;
  for (const Outcome &call : outcomes.take_front(calls)) {
    llvm::append_range(all.printed, call.printed);
    all.steps += call.steps + call.outputs.size();
    for (const Tensor &output :
         llvm::ArrayRef(call.outputs).take_front(results)) {
      all.outputs.push_back(output);
      all.steps += output.size();
    }
  }
  for (const Outcome &call : outcomes.take_front(calls))
    llvm::append_range(all.outputs, llvm::drop_begin(call.outputs, results));
  return all;
}

size_t JoinedCalls::outputOf(size_t call, size_t output) const {
  return output < results ? call * results + output
                          : calls * results + call * buffers + output - results;
}

size_t JoinedCalls::split(Difference &difference,
                          llvm::ArrayRef<Outcome> expected) const {
  size_t &output = difference.output;
  if (output < calls * results)
    return std::exchange(output, output % results) / results;
  if (size_t buffer = output - calls * results; buffer < calls * buffers) {
    output = results + buffer % buffers;
    return buffer / buffers;
  }
  output = results + buffers;
  size_t call = 0;
  while (call + 1 < calls && difference.cell >= expected[call].printed.size())
    difference.cell -= expected[call++].printed.size();
  return call;
}

} // namespace bittrue
