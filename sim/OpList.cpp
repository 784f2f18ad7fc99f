#include "sim/OpList.h"

#include "sim/Engines.h"

#include "llvm/Support/FormatVariadic.h"

#include <set>

namespace bittrue {

std::string opList() {
  std::set<std::string> interp, csim, all;
  for (llvm::StringRef name : Interpreter::supportedOps())
    interp.insert(name.str());
  for (const std::string &name : csimOps())
    csim.insert(name);
  std::ranges::set_union(interp, csim, std::inserter(all, all.end()));

  // One row for the ops of a dialect that the same engines run.
  std::map<std::pair<std::string, std::string>, std::vector<std::string>> rows;
  for (const std::string &name : all) {
    auto [dialect, op] = llvm::StringRef(name).split('.');
    // C-sim has these lowered as the JIT does.
    bool isLowered = dialect == "tosa" || dialect == "quant";
    std::string engines = !csim.contains(name) && !isLowered ? "interp, jit"
                          : !interp.contains(name)           ? "jit, csim"
                                                             : "all";
    rows[{dialect.str(), engines}].push_back(("`" + op + "`").str());
  }
  std::string table = "| Dialect | Engines | Ops |\n|---|---|---|\n";
  for (const auto &[key, ops] : rows)
    table += llvm::formatv("| `{0}` | {1} | {2} |\n", key.first, key.second,
                           llvm::join(ops, " "));
  return table;
}

} // namespace bittrue
