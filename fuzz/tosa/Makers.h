// For each family of TOSA's operators, the functions that add one to a graph.
// What they add is legal, and meets its REQUIREs on inputs within the graph's
// bounds.
#pragma once

#include "fuzz/tosa/Graph.h"

namespace bittrue::graphs {

/// The bugs that TOSA's builders and lowerings have had.
enum class Bug {
  None,
  ConvolutionResultType,
  ZeroPointAttributes,
  AverageInputType
};

struct Maker {
  void (*make)(Graph &, Bug);
  unsigned weight;
};

/// Convolutions, matmul, pools, resize and rescale.
llvm::ArrayRef<Maker> networkMakers();
/// Elementwise operators, reductions, and those that move data.
llvm::ArrayRef<Maker> simpleMakers();

/// For a graph of another family: those that only move its elements, those
/// that order them, and the layers of a float, quantised or unsigned graph.
llvm::ArrayRef<Maker> movingMakers();
llvm::ArrayRef<Maker> orderingMakers();
llvm::ArrayRef<Maker> layerMakers(Family family);
/// Arithmetic, casts and sums on floats.
llvm::ArrayRef<Maker> floatMakers();

inline std::string axisAttribute(int64_t axis) {
  return "axis = " + std::to_string(axis) + " : i32";
}

/// For a float, now and then `, nan_mode = IGNORE`.
inline std::string drawNanMode(Graph &graph, const Node &input) {
  return input.isFloat() && graph.dice.chance(35) ? ", nan_mode = IGNORE" : "";
}

/// Any for an i8, and else 0.
inline int64_t drawZeroPoint(Graph &graph, unsigned width) {
  return width == 8 && graph.dice.chance(80) ? graph.number(-128, 127) : 0;
}

/// Now and then an argument, as EXT-DYNAMIC allows.
inline Node zeroPoint(Graph &graph, unsigned width, bool mayVary = false) {
  if (mayVary && width == 8 && graph.dice.chance(20))
    return graph.fresh({1}, 8, -128, 127, 0);
  return graph.constant({1}, width, drawZeroPoint(graph, width));
}

} // namespace bittrue::graphs
