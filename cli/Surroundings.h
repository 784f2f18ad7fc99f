// Makes the program end with a message and one of its exit statuses when the
// machine fails it: no memory, no room, or a standard stream that is gone.
#pragma once

namespace bittrue::cli {

/// Comes before anything else.
void prepareForFailures();

/// Comes last. Gives `status`, or 3 if `std::cout` could not be written.
int closeStreams(int status);

} // namespace bittrue::cli
