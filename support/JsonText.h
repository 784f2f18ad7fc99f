// JSON to and from text, where LLVM's own would lose something.
#pragma once

#include "llvm/Support/JSON.h"

namespace bittrue {

/// Strict JSON. None if it is not, or nests past the limit, which LLVM's parser
/// would follow until the stack ends.
std::optional<llvm::json::Value> parseJson(llvm::StringRef text);

/// JSON text on one line. Unlike LLVM's, it gives a double its fewest digits
/// and writes -0 so that readers keep the sign.
std::string formatJson(const llvm::json::Value &value);

/// The shortest decimal that reads back as this double.
std::string shortestDecimal(double value);

} // namespace bittrue
