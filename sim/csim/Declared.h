// What the compiler's plugin tells the engine of a user's C++, through a file.
#pragma once

#include "sim/csim/Checks.h"
#include "sim/csim/runtime/abi.h"

#include "llvm/ADT/StringRef.h"

#include <vector>

namespace csim {

struct Declared {
  /// The numbers in one member of a struct; or all, where there is no struct.
  struct Field {
    /// `.data`, `.header.length`.
    std::string path = {};
    Format format = {};
    int64_t offset = 0;
    /// Of the arrays on the way to it. Strides count bytes.
    std::vector<int64_t> sizes = {}, strides = {};
    /// Of an AXI stream's beat, beside its data.
    bool isSideChannel = false;
  };

  struct Parameter {
    std::string name = {};
    Site site = {};
    /// Of an array as it is written, before it decays; else none.
    std::vector<int64_t> sizes = {};
    csim::Parameter::Passing passing = csim::Parameter::Value;
    /// As in csim::Parameter.
    int64_t cells = 1;
    /// Of one cell, or of one item of a stream.
    int64_t bytes = 0;
    std::vector<Field> fields = {};
    bool isConst = false, isStream = false;
    /// What an interface pragma gives a pointer; else 0.
    int64_t depth = 0;
    /// Why it cannot be driven; empty if it can.
    std::string problem = {};

    /// Whether it is one number, or an array of them.
    bool isPlain() const {
      return !isStream && fields.size() == 1 &&
             fields[0].format.element.bytes == bytes && fields[0].sizes.empty();
    }
  };

  struct Function {
    /// With its namespaces.
    std::string name;
    Site site;
    bool isDefined, isUsed, isExported;
    /// In C, the text that makes it a Testbench.
    std::string testbench;
  };

  /// Where the user's code gives a number to something with a name.
  struct Assignment {
    Span span;
    std::string name;
    Format format;
  };

  /// Where it writes out an ap_int or an ap_fixed.
  struct Spelling {
    Span span;
    Format format;
    /// The typedef or the variable that it is for; may be empty.
    std::string owner;
    bool isTypedef = false;
  };

  /// The files of the user's own code.
  std::vector<std::string> files;
  std::string top;
  Site site;
  /// Those of the top function, and then its return value, which has no field
  /// if it is void.
  std::vector<Parameter> parameters;
  /// Only from a survey.
  std::vector<Function> functions;
  std::vector<Spelling> spellings;
  /// Only of observed code.
  std::vector<Assignment> assignments;
};

inline llvm::StringRef toString(Element::Kind kind) {
  constexpr const char *names[] = {"other", "void",  "integer",
                                   "fixed", "float", "bfloat"};
  return names[kind];
}
inline llvm::StringRef toString(Parameter::Passing passing) {
  constexpr const char *names[] = {"value", "pointer", "reference"};
  return names[passing];
}
constexpr auto lastOf(Element::Kind) { return Element::BFloat; }
constexpr auto lastOf(Parameter::Passing) { return Parameter::Reference; }

void fields(Site &site, auto &&field) {
  field("line", site.line);
  field("column", site.column);
  field("file", site.file);
}
void fields(Span &span, auto &&field) {
  field("first", span.first);
  field("last", span.last);
}
void fields(Format &format, auto &&field) {
  field("kind", format.element.kind);
  field("bytes", format.element.bytes);
  field("width", format.element.width);
  field("signed", format.element.isSigned);
  field("fraction", format.element.fraction);
  field("rounding", format.rounding);
  field("overflow", format.overflow);
  field("saturated", format.saturated);
}
void fields(Declared::Field &own, auto &&field) {
  field("path", own.path);
  field("format", own.format);
  field("offset", own.offset);
  field("sizes", own.sizes);
  field("strides", own.strides);
  field("side", own.isSideChannel);
}
void fields(Declared::Parameter &parameter, auto &&field) {
  field("name", parameter.name);
  field("site", parameter.site);
  field("sizes", parameter.sizes);
  field("passing", parameter.passing);
  field("cells", parameter.cells);
  field("bytes", parameter.bytes);
  field("fields", parameter.fields);
  field("const", parameter.isConst);
  field("stream", parameter.isStream);
  field("depth", parameter.depth);
  field("problem", parameter.problem);
}
void fields(Declared::Function &function, auto &&field) {
  field("name", function.name);
  field("site", function.site);
  field("defined", function.isDefined);
  field("used", function.isUsed);
  field("exported", function.isExported);
  field("testbench", function.testbench);
}
void fields(Declared::Assignment &assignment, auto &&field) {
  field("span", assignment.span);
  field("name", assignment.name);
  field("format", assignment.format);
}
void fields(Declared::Spelling &spelling, auto &&field) {
  field("span", spelling.span);
  field("format", spelling.format);
  field("owner", spelling.owner);
  field("typedef", spelling.isTypedef);
}
void fields(Declared &declared, auto &&field) {
  field("files", declared.files);
  field("top", declared.top);
  field("site", declared.site);
  field("parameters", declared.parameters);
  field("functions", declared.functions);
  field("assignments", declared.assignments);
  field("spellings", declared.spellings);
}

} // namespace csim
