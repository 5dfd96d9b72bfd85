// The attach protocol: the input is read as a request, as the VM does, and as a reply, as the tools do. No socket is
// opened, and no command runs.
#include "tests/fuzz/target.h"
#include "tools/common/text.h"
#include "tools/jinfo/properties.h"
#include "tools/jmap/heap_layout.h"
#include "vm/diagnostics/commands/command.h"

namespace siphon {
namespace {

using commands::Parameter;

constexpr Parameter kParameters[] = {
    {"-all", Parameter::Kind::kOption, Parameter::Type::kBoolean, ""},
    {"-gz", Parameter::Kind::kOption, Parameter::Type::kString, ""},
    {"filename", Parameter::Kind::kArgument, Parameter::Type::kString, ""},
    {"more", Parameter::Kind::kOptionalArgument, Parameter::Type::kBoolean, ""},
};
constexpr commands::Command kCommands[] = {
    {"GC.heap_dump", commands::Needs::kHeap, nullptr, "", kParameters},
    {"VM.version", commands::Needs::kNothing, nullptr},
};

void readRequest(std::string_view bytes) {
  attach::Request request;
  if (attach::decode(bytes, request) != attach::Decoding::kComplete) return;
  const std::string encoded = attach::encode(request);
  fuzz::require(bytes.starts_with(encoded), "a request is encoded as it came");
  const commands::ParsedLine line = commands::parseLine(kCommands, request.arguments[0]);
  fuzz::require((line.command != nullptr) == line.refusal.empty(), "a line is a command or a refusal");
  fuzz::require(attach::decode(bytes.substr(0, encoded.size() - 1), request) == attach::Decoding::kIncomplete,
                "the VM waits for the last byte");
}

void readReply(std::string_view bytes) {
  const auto [status, text] = tools::splitOnce(bytes, '\n');
  if (attach::decodeStatus(status) != attach::kSuccess) return;
  tools::parseStoredProperties(text);
  tools::HeapReport report;
  report.addVersion(text);
  if (const std::optional<attach::HeapSummary> summary = attach::decodeHeapSummary(text)) {
    fuzz::require(attach::decodeHeapSummary(attach::encode(*summary)) == summary, "a summary survives encoding");
    report.addSummary(*summary);
  } else {
    // jmap asks for these one by one. Here a form feed parts them.
    const auto [flags, heapInfo] = tools::splitOnce(text, '\f');
    report.addFlags(flags);
    report.addHeapInfo(heapInfo);
  }
  tools::heapText(report);
  tools::heapJson(report, false).line();
}

}  // namespace
}  // namespace siphon

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  siphon::readRequest(siphon::fuzz::asText(data, size));
  siphon::readReply(siphon::fuzz::asText(data, size));
  return 0;
}
