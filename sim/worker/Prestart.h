// Hides the start-up of the process in which passes and the JIT run.
#pragma once

namespace bittrue {

/// Starts a worker in the background for the next JIT or pipeline to take. If
/// that fails, whoever needs the worker reports it.
void prestartWorker();

} // namespace bittrue
