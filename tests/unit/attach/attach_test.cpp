#include <gtest/gtest.h>

#include "formats/attach/heap_summary.h"
#include "formats/attach/protocol.h"

namespace siphon::attach {
namespace {

using namespace std::string_literals;

TEST(AttachProtocol, RequestAlwaysHasThreeArguments) {
  EXPECT_EQ(encode(Request{"jcmd", {"VM.flags -all"}}), "1\0jcmd\0VM.flags -all\0\0\0"s);
}

TEST(AttachProtocol, RequestIsCompleteOnlyWithItsLastByte) {
  const std::string bytes = encode(Request{"setflag", {"A", "", "c"}});
  Request request;
  for (size_t size = 0; size < bytes.size(); size++)
    EXPECT_EQ(decode(bytes.substr(0, size), request), Decoding::kIncomplete);
  ASSERT_EQ(decode(bytes, request), Decoding::kComplete);
  EXPECT_EQ(request.command, "setflag");
  EXPECT_EQ(request.arguments, (std::array<std::string, 3>{"A", "", "c"}));
}

TEST(AttachProtocol, RefusesOtherVersionsAndLongArguments) {
  Request request;
  EXPECT_EQ(decode("2\0"s, request), Decoding::kWrongVersion);
  EXPECT_EQ(decode(encode(Request{"jcmd", {std::string(1024, 'x')}}), request), Decoding::kComplete);
  EXPECT_EQ(decode("1\0jcmd\0"s + std::string(1025, 'x'), request), Decoding::kTooLong);
}

TEST(AttachProtocol, ReplyStartsWithItsStatus) {
  EXPECT_EQ(encode(Reply{kFailure, "no\n"}), "-1\nno\n");
  EXPECT_EQ(decodeStatus("-1"), kFailure);
  EXPECT_EQ(decodeStatus(""), std::nullopt);
  EXPECT_EQ(decodeStatus("0x"), std::nullopt);
}

TEST(HeapSummary, SurvivesTheTripAndUnknownNames) {
  HeapSummary summary{
      .eden = {1, 2}, .from = {3, 4}, .to = {5, 6}, .old = {7, 8}, .internedStrings = 9, .internedBytes = 10};
  for (size_t i = 0; i < summary.flags.size(); i++) summary.flags[i] = UINT64_MAX - i;
  EXPECT_EQ(decodeHeapSummary("later=1\n" + encode(summary)), summary);
}

TEST(HeapSummary, IsRefusedWhenCutShort) {
  const std::string text = encode(HeapSummary{});
  for (size_t size = 0; size < text.size(); size++) EXPECT_FALSE(decodeHeapSummary(text.substr(0, size))) << size;
}

}  // namespace
}  // namespace siphon::attach
