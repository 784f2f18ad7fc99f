#include "sim/worker/Wire.h"

#include "tests/sim/jit/Running.h"

namespace bittrue::running {
namespace {

Outcome sample() {
  Tensor wide(ElementType::fixed(130, 3, true), {2, 1});
  wide.setBits(1, -5);
  wide.markUnwritten(0);
  Finding finding{.kind = Finding::Kind::Timeout,
                  .message = "stuck",
                  .notes = {{"here", {"k.mlir", 3, 4}}}};
  return {.status = Outcome::Status::Failed,
          .outputs = {wide},
          .printed = {{"%d", {wide}}},
          .finding = finding};
}

TEST(Wire, CarriesAnOutcome) {
  Outcome sent = sample(), received;
  std::string bytes = wire::encode(sent);
  wire::Reader reader(bytes);
  ASSERT_TRUE(reader.read(received));
  EXPECT_TRUE(reader.atEnd());
  EXPECT_EQ(received.status, sent.status);
  EXPECT_EQ(received.outputs, sent.outputs);
  EXPECT_EQ(received.printed.at(0).format, "%d");
  EXPECT_EQ(toString(received.finding->notes.at(0).location), "k.mlir:3:4");
}

TEST(Wire, NoticesEveryTruncation) {
  std::string bytes = wire::encode(sample());
  for (size_t size = 0; size < bytes.size(); ++size) {
    Outcome outcome;
    EXPECT_FALSE(wire::Reader({bytes.data(), size}).read(outcome)) << size;
  }
}

TEST(Wire, ErrorsKeepTheirType) {
  auto sent = [](llvm::Error error) -> llvm::Expected<int> {
    return wire::decodeError(wire::encodeError(std::move(error)));
  };
  EXPECT_EQ(errorOf<Refusal>(sent(refuse({"k", 1}, "no"))), "k:1: no");
  EXPECT_EQ(errorOf<Unsupported>(sent(unsupported({}, "no"))), "no");
  EXPECT_EQ(errorOf<CouldNotRun>(sent(llvm::createStringError("no"))), "no");
  EXPECT_EQ(breakdownOf(sent(breakdown(*sample().finding))).message, "stuck");
}

} // namespace
} // namespace bittrue::running
