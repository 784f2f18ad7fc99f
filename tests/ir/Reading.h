// What reading a text comes to, for the tests of the reader.
#pragma once

#include "ir/Module.h"

namespace bittrue {

/// The module as printed, or the message that refuses it.
inline std::string show(llvm::Expected<std::shared_ptr<Module>> module) {
  if (module)
    return (*module)->print();
  return module.errorIsA<Refusal>() ? llvm::toString(module.takeError())
                                    : "not a refusal";
}

inline std::string readBack(llvm::StringRef text) {
  return show(Module::parse(text, "k.mlir"));
}

/// `body`, from line 2 on, in a function with a value of each common type.
inline std::string inFunction(const std::string &body) {
  return "func.func @f(%a: i8, %b: i8, %c: i1, %i: index, %x: f32, %y: f32, "
         "%m: memref<4xf32>, %t: tensor<4xf32>, %g: memref<4x4xf32>, "
         "%p: !llvm.ptr, %n: i64, %q: !allo.Fixed<8, 3>, "
         "%s: !allo.stream<i8, 2>, %z: !allo.struct<i4, i4>) {\n" +
         body + "\n  return\n}\nfunc.func private @g(i8)\n";
}

} // namespace bittrue
