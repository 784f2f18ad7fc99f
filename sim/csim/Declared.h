// What the compiler's plugin tells the engine of a user's C++, through a file.
#pragma once

#include "sim/csim/Checks.h"

#include <iomanip>
#include <istream>
#include <ostream>
#include <vector>

namespace csim {

struct Declared {
  struct Parameter {
    std::string name;
    Site site;
    /// Of an array as it is written, before it decays; else none.
    std::vector<int64_t> sizes;
  };

  /// The files of the user's own code.
  std::vector<std::string> files;
  /// Those of the top function.
  std::vector<Parameter> parameters;

  void write(std::ostream &out) const {
    out << files.size() << ' ' << parameters.size() << '\n';
    for (const std::string &file : files)
      out << std::quoted(file) << '\n';
    for (const auto &[name, site, sizes] : parameters) {
      out << std::quoted(name) << ' ' << site.file << ' ' << site.line << ' '
          << site.column << ' ' << sizes.size();
      for (int64_t size : sizes)
        out << ' ' << size;
      out << '\n';
    }
  }

  bool read(std::istream &in) {
    size_t fileCount = 0, parameterCount = 0, rank = 0;
    in >> fileCount >> parameterCount;
    files.resize(fileCount);
    parameters.resize(parameterCount);
    for (std::string &file : files)
      in >> std::quoted(file);
    for (auto &[name, site, sizes] : parameters) {
      in >> std::quoted(name) >> site.file >> site.line >> site.column >> rank;
      sizes.resize(rank);
      for (int64_t &size : sizes)
        in >> size;
    }
    return !in.fail();
  }
};

} // namespace csim
