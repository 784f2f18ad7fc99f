// MLIR's parser of `linalg.generic` takes each iterator type for a string
// without looking, and so reads stray memory. This looks first.
#pragma once

#include "ir/upgrade/Editor.h"

namespace bittrue::upgrade {

/// The first item of an `iterator_types` that MLIR would misread.
std::optional<size_t> findWrongIterator(const Editor &tokens);

} // namespace bittrue::upgrade
