// Runs the dataflow calls of a user's C++ as tasks, and watches its streams.
// They have no bound as they run; a replay shows what their depths would do.
#pragma once

namespace csim::host {

/// Forgets the run before.
void beginDataflow();
/// Reports a deadlock: that of tasks which are all `stuck`, or else one that
/// the depths of the streams would bring.
void endDataflow(bool isStuck);

} // namespace csim::host
