// A campaign's worker: carries out assignments until its input ends.

#include "fuzz/campaign/Tester.h"
#include "sim/worker/Channel.h"
#include "sim/worker/Wire.h"
#include "support/Stored.h"

using namespace bittrue;
using protocol::Kind;

static llvm::Error serve(llvm::StringRef request) {
  Assignment assignment;
  if (!stored::fromText(request, assignment))
    return couldNotRun({}, "the fuzzer is of another build of bittrue");
  return carryOut(
      assignment,
      [&](const Case &program) {
        // Should a lone program kill this process, its text is known.
        if (assignment.indices.size() == 1)
          channel::send(Kind::Stage, program.subject.interp);
      },
      [](const Verdict &verdict) {
        channel::send(Kind::Outcomes, stored::toText(verdict));
      });
}

int main() {
  channel::open();
  for (std::string request; channel::receive(request);)
    if (llvm::Error error = serve(request))
      channel::send(Kind::Error, wire::encodeError(std::move(error)));
    else
      channel::send(Kind::Done, "");
}
