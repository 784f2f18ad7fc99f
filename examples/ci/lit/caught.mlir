// A fault that must be found. Rules keep their names; messages may change.
// RUN: not bittrue lint "%s" | FileCheck "%s"

func.func @top() -> memref<4xi2> attributes {otypes = "s"} {
  // CHECK: caught.mlir:[[@LINE-1]]:{{.*}} [wrong-hint]
  %B = memref.alloc() {name = "B", unsigned} : memref<4xi2>
  return %B : memref<4xi2>
}
