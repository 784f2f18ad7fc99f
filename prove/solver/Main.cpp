// The solver's worker: answers queries until its input ends.
#include "prove/solver/Solvers.h"
#include "sim/worker/Channel.h"
#include "support/process/Confine.h"

#include <cstdlib>

using namespace bittrue;

int main() {
  channel::open();
  confine();
  for (std::string payload; channel::receive(payload);) {
    prove::Query query;
    wire::Reader(payload).read(query);
    channel::send(protocol::Kind::Done,
                  wire::encode(query.threads ? prove::runEveryInput(query)
                                             : prove::askZ3(query)));
  }
  std::_Exit(0);
}
