// Where a program of C++ spells its ap_int and ap_fixed types, and the same
// program with others there.
#pragma once

#include "sim/csim/Csim.h"

namespace bittrue {

/// Each place that spells just one type, once, in the order of the files.
std::vector<csim::Declared::Spelling>
distinctSpellings(const csim::Declared &declared);

using Respelling = std::pair<csim::Span, std::string>;
/// Changes the program's `texts`. Every line keeps its number.
llvm::Error respell(CppProgram &program, const csim::Declared &declared,
                    std::vector<Respelling> changes);

} // namespace bittrue
