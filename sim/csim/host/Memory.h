// The memory that the host gives a kernel, and the limit on it.
#pragma once

#include "sim/csim/runtime/abi.h"

#include <cstddef>

namespace csim::host {

/// Caps the address space, so that a kernel which runs away dies alone.
void limitMemory();

/// Pages between two that may not be touched: an access just past the end
/// crashes in the trial that makes it. Pages cost nothing until they are used.
class Fenced {
public:
  explicit Fenced(size_t bytes);
  Fenced(const Fenced &) = delete;
  ~Fenced();

  char *begin() const { return first; }
  char *end() const { return first + length; }
  size_t size() const { return length; }

private:
  char *first;
  size_t length;
};

/// Frees what `allocate` gave.
void releaseAll();

} // namespace csim::host
