// What a user's `#pragma HLS` lines say of dataflow and streams.
#pragma once

#include "sim/csim/Checks.h"

#include <tuple>
#include <vector>

namespace csim::plugin {

struct Span {
  Site first, last;

  bool contains(const Site &site) const {
    auto place = [](const Site &each) {
      return std::tuple(each.file, each.line, each.column);
    };
    return place(first) <= place(site) && place(site) <= place(last);
  }
};

struct Directives {
  /// What lies between the braces of each dataflow region.
  std::vector<Span> regions;
  /// The statements in them that call a process.
  std::vector<Span> calls;
  /// Of the `inline` pragmas.
  std::vector<Site> inlines;

  struct Stream {
    Site site;
    std::string variable;
    /// As `csim_declare_streams` takes it.
    int64_t depth;
  };
  std::vector<Stream> streams;
};

} // namespace csim::plugin
