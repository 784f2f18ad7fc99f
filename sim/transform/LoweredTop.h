// Finds a kernel again after a transformation, which may have lowered it.
#pragma once

#include "ir/Kernel.h"

namespace bittrue {

/// The function of `transformed` that has the name of `original`. If that is an
/// `llvm.func`, whose type no longer says what its pointers are, the kernel is
/// a `func.func` with the original's shapes that calls it, in a copy of the
/// module.
llvm::Expected<Kernel> findAgain(const Kernel &original,
                                 std::shared_ptr<const Module> transformed);

} // namespace bittrue
