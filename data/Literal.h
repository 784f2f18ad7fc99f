// The ways in which one number is spelled in a text file.
#pragma once

#include "data/Number.h"

namespace bittrue {

struct Cell {
  enum class Form {
    Exact,
    /// A decimal that is short enough to be the print of a double.
    Short,
    /// The same with an exponent, in which nobody writes an exact value.
    Scientific,
    /// The port's bits; with a minus, the integer that they hold.
    Bits,
    /// `null`, or an empty field.
    Missing,
    Invalid
  };

  Form form = Form::Exact;
  Number number = {};
  /// How many bits were spelled, leading zeros too.
  unsigned bits = 0;
};

/// What bare digits mean.
enum class Notation {
  Decimal,
  DecimalComma,
  /// From here on they are the words of a memory, and so are bits.
  DecimalBits,
  Hex,
  Octal,
  Binary
};

unsigned radixOf(Notation notation);

/// Besides bare digits, it takes the literals of C and Verilog.
Cell parseCell(llvm::StringRef field, Notation notation);

/// Whether it has digits only, all of that radix.
bool isWordOf(llvm::StringRef field, unsigned radix);

} // namespace bittrue
