// Splitting text into rows of fields: CSV, the blank-separated files of HLS
// testbenches, and C initialisers.
#pragma once

#include "ir/Kernel.h"
#include "support/Text.h"

namespace bittrue {

using Row = llvm::ArrayRef<llvm::StringRef>;

/// Its rows point into its own fields, so it may be moved but not copied.
struct Rows {
  /// Blanks the text's comments, and all that surrounds an initialiser.
  static llvm::Expected<Rows> of(Text &text);
  Rows() = default;
  Rows(Rows &&) = default;
  Rows &operator=(Rows &&) = default;

  std::vector<llvm::StringRef> fields;
  /// None is empty.
  std::vector<Row> rows;
  /// A blank where blanks separate the fields.
  char delimiter = ' ';
  /// Whether brackets end the rows, and line breaks mean nothing.
  bool isBracketed = false;
  /// The sizes of the C array, if they are all spelled as numbers.
  Shape declared;
  /// The C that stands before the array's `=`, without comments and directives.
  std::string preamble;
};

} // namespace bittrue
