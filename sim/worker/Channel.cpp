#include "sim/worker/Channel.h"

#include "sim/worker/Wire.h"

#include <cstdio>
#include <unistd.h>

namespace bittrue::channel {
namespace {

std::FILE *replies = nullptr;

} // namespace

void open() {
  replies = fdopen(dup(STDOUT_FILENO), "w");
  dup2(STDERR_FILENO, STDOUT_FILENO);
  std::setvbuf(stdout, nullptr, _IONBF, 0);
}

std::optional<protocol::Kind> receive(std::string &payload) {
  protocol::Header header{};
  if (std::fread(&header, sizeof(header), 1, stdin) != 1)
    return std::nullopt;
  payload.resize(header.payloadBytes);
  if (std::fread(payload.data(), 1, payload.size(), stdin) != payload.size())
    return std::nullopt;
  return header.kind;
}

void send(protocol::Kind kind, llvm::StringRef payload) {
  protocol::Header header{kind, payload.size()};
  std::fwrite(&header, sizeof(header), 1, replies);
  std::fwrite(payload.data(), 1, payload.size(), replies);
  std::fflush(replies);
}

void enterStage(llvm::StringRef name, const Location &location) {
  send(protocol::Kind::Stage, wire::encode(name, location));
}

} // namespace bittrue::channel
