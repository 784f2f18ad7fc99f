// Functions and calls. A lone scalar result is returned; other results are
// trailing parameters, as in the frontends' C++.
#include "ir/Hints.h"
#include "ir/dialect/AlloDialect.h"
#include "sim/csim/emit/Emitter.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

using namespace mlir;

namespace bittrue::emit {
namespace {

bool isScalar(Type type) {
  return !isa<BaseMemRefType, allo::StreamType>(type);
}

bool returnsValue(func::FuncOp function) {
  return function.getNumResults() == 1 &&
         isScalar(function.getResultTypes()[0]);
}

std::string resultType(Emitter &out, func::FuncOp function, unsigned index) {
  Type type = function.getResultTypes()[index];
  auto exits = function.getOps<func::ReturnOp>();
  if (!isScalar(type) && !exits.empty())
    return out.type((*exits.begin()).getOperand(index));
  return out.type(type, resultHint(function, index).isUnsigned());
}

std::string parameter(Emitter &out, Value value) {
  if (!out.buffers.isArray(value))
    return out.type(value) + " " + out.name(value);
  return spell("$0 $1$2", out.elementName(value), out.name(value),
               extents(cast<MemRefType>(value.getType()).getShape()));
}

/// `value` for the callee's `parameter`.
std::string argument(Emitter &out, Value value, Value parameter) {
  if (!out.buffers.isArray(parameter))
    return out.convert(value, parameter);
  if (out.buffers.isArray(value))
    return out.name(value);
  ArrayRef<int64_t> shape = cast<MemRefType>(value.getType()).getShape();
  if (shape.size() < 2)
    return out.name(value) + ".data()";
  return spell("reinterpret_cast<$0 (*)$1>($2.data())", out.elementName(value),
               extents(shape.drop_front()), out.name(value));
}

/// Whether a call of the function may have to wait for a stream.
bool mayWait(Emitter &out, func::FuncOp function) {
  llvm::SetVector<func::FuncOp> reached;
  reached.insert(function);
  bool waits = false;
  for (size_t next = 0; next < reached.size() && !waits; ++next)
    func::FuncOp(reached[next]).walk([&](Operation *op) {
      waits |= isa<allo::StreamGetOp, allo::StreamPutOp,
                   allo::GlobalStreamGetOp, allo::GlobalStreamPutOp>(op);
      if (auto call = dyn_cast<func::CallOp>(op))
        reached.insert(out.buffers.callee(call));
    });
  return waits;
}

/// A call that never waits runs to its end at once, and needs no task.
bool isConcurrent(Emitter &out, Operation *op) {
  auto call = dyn_cast<func::CallOp>(op);
  return call && !out.frame.dataflow.empty() &&
         (call.getNumResults() == 0 || isa<func::FuncOp>(op->getParentOp())) &&
         mayWait(out, out.buffers.callee(call));
}

void emitCall(Emitter &out, func::CallOp op) {
  func::FuncOp callee = out.buffers.callee(op);
  bool isSpawned = isConcurrent(out, op);
  Texts arguments;
  for (auto [value, parameter] :
       llvm::zip(op.getOperands(), callee.getArguments()))
    arguments.push_back(argument(out, value, parameter));

  SmallVector<std::pair<Value, std::string>> converted;
  for (auto [index, result] : llvm::enumerate(op.getResults())) {
    if (Value fresh = out.buffers.freshResult(callee, index)) {
      out.allocate(result);
      arguments.push_back(argument(out, result, fresh));
      continue;
    }
    if (isSpawned || !returnsValue(callee))
      out.declare(result);
    if (returnsValue(callee))
      continue;
    std::string type = resultType(out, callee, index);
    arguments.push_back(out.name(result));
    if (type != out.type(result)) {
      arguments.back() =
          converted.emplace_back(result, out.fresh("result")).second;
      out.line("$0 $1;", type, arguments.back());
    }
  }

  if (isSpawned)
    out.open(out.frame.dataflow + ".spawn([&]");
  std::string call =
      spell("$0($1)", out.symbol(op.getCallee()), commas(arguments));
  if (returnsValue(callee))
    out.define(op.getResult(0), call);
  else
    out.line("$0;", call);
  for (auto &[result, temporary] : converted)
    out.define(result, temporary);
  if (!isSpawned)
    return;
  out.close(");");
  out.frame.busy.insert_range(op.getResults());
  for (Value value : op.getOperands())
    if (isa<BaseMemRefType>(value.getType()))
      out.frame.busy.insert(rootBuffer(value));
}

void emitReturn(Emitter &out, func::FuncOp function, ValueRange values) {
  if (!out.frame.dataflow.empty())
    out.line("$0.join();", out.frame.dataflow);
  if (returnsValue(function))
    return out.line("return $0;", out.name(values.front()));
  for (auto [index, port, value] : llvm::enumerate(out.frame.results, values))
    if (!out.buffers.freshResult(function, index))
      out.line("$0 = $1;", port, out.convert(value, value));
  if (!function.getBody().hasOneBlock())
    out.line("return;");
}

} // namespace

std::string functionHead(Emitter &out, func::FuncOp function) {
  Texts parameters;
  for (Value value : function.getArguments())
    parameters.push_back(parameter(out, value));
  std::string returned = "void";
  for (unsigned index = 0; index < function.getNumResults(); ++index) {
    if (returnsValue(function)) {
      returned = resultType(out, function, index);
    } else if (Value fresh = out.buffers.freshResult(function, index)) {
      out.frame.results.push_back(out.name(fresh));
      parameters.push_back(parameter(out, fresh));
    } else {
      out.frame.results.push_back(out.fresh(spell("ret$0", index)));
      parameters.push_back(resultType(out, function, index) + " &" +
                           out.frame.results.back());
    }
  }
  return spell("$0 $1($2)", returned, out.symbol(function.getSymName()),
               commas(parameters));
}

void emitFunctionBody(Emitter &out, func::FuncOp function) {
  if (function->hasAttr("dataflow")) {
    out.frame.dataflow = out.fresh("dataflow");
    out.line("csim::Dataflow $0;", out.frame.dataflow);
  }
  out.emitRegion(function.getBody(), [&](Operation *exit) {
    emitReturn(out, function, exit->getOperands());
  });
}

void awaitCalls(Emitter &out, Operation *op) {
  if (out.frame.busy.empty() || isa<ViewLikeOpInterface, func::ReturnOp>(op))
    return;
  // Concurrent calls may share a buffer, but not take one another's results.
  bool mayShare = isConcurrent(out, op);
  if (llvm::any_of(op->getOperands(), [&](Value value) {
        value = rootBuffer(value);
        return out.frame.busy.contains(value) &&
               (!mayShare || value.getDefiningOp<func::CallOp>());
      }))
    out.line("$0.join();", out.frame.dataflow);
}

void addFunctionOps(OpTable &table) {
  table.add(emitCall);
  table.ignore({"func.func", "func.return"});
}

} // namespace bittrue::emit
