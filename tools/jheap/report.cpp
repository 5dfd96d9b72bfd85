#include "tools/jheap/report.h"

#include <fmt/core.h>

#include <cstdlib>
#include <span>
#include <unordered_map>

#include "tools/common/output.h"
#include "tools/common/text.h"

namespace siphon::tools {
namespace {

constexpr size_t kLineWidth = 100;
constexpr size_t kClassesInJson = 50;
constexpr size_t kGrownClasses = 10;

std::string sizeText(int64_t bytes) {
  constexpr const char* kUnits[] = {"KB", "MB", "GB", "TB"};
  if (std::abs(bytes) < 1024) return fmt::format("{} B", bytes);
  double value = static_cast<double>(bytes) / 1024;
  size_t unit = 0;
  for (; std::abs(value) >= 1024 && unit + 1 < std::size(kUnits); unit++) value /= 1024;
  return fmt::format("{:.1f} {}", value, kUnits[unit]);
}

std::string countText(int64_t count) {
  std::string text = std::to_string(std::abs(count));
  for (size_t end = text.size(); end > 3; end -= 3) text.insert(end - 3, ",");
  return (count < 0 ? "-" : "") + text;
}

std::string withSign(const std::string& number) { return number.starts_with('-') ? number : '+' + number; }

/// A labelled list, broken between its items.
std::string item(std::string_view label, const std::vector<std::string>& parts, std::string_view separator) {
  if (parts.empty()) return "";
  std::string text;
  std::string line = fmt::format("    {:<8}{}", label, oneLine(parts.front()));
  for (size_t i = 1; i < parts.size(); i++) {
    line += separator;
    if (line.size() + parts[i].size() >= kLineWidth) text += std::exchange(line, std::string(11, ' ')) + '\n';
    line += ' ' + oneLine(parts[i]);
  }
  return text + line + '\n';
}

std::string findingText(size_t rank, const std::string& amount, const Finding& finding) {
  std::string what = fmt::format("{} × {}", countText(finding.count), oneLine(finding.name));
  if (finding.isClassLoader) what = fmt::format("class loader whose code no thread runs: {}", what);
  std::vector<std::string> contents;
  for (const Share& share : finding.contents) {
    contents.push_back(fmt::format("{} × {} ({})", countText(share.count), share.name, sizeText(share.bytes)));
  }
  std::vector<std::string> strings;
  for (const std::string& text : finding.strings) strings.push_back('"' + text + '"');
  return fmt::format("\n{:>2}. {}  {}\n", rank, amount, what) + item("path", finding.path, " →") +
         item("inside", finding.inside, " →") + item("holds", contents, ",") + item("strings", strings, ",");
}

std::string findingsText(const std::vector<Finding>& findings, int64_t whole) {
  std::string text;
  for (size_t rank = 0; const Finding& finding : findings) {
    const double percent = 100.0 * static_cast<double>(finding.bytes) / static_cast<double>(whole);
    text += findingText(++rank, fmt::format("{} ({:.1f} %)", sizeText(finding.bytes), percent), finding);
  }
  return text;
}

std::string partialLine(std::string_view dump, const std::string& damage) {
  if (damage.empty()) return "";
  return fmt::format("PARTIAL: {} is incomplete: {}. Objects and their holders may be missing.\n", dump, damage);
}

std::string growthText(const Growth& growth, const std::vector<Finding>& findings) {
  std::string text = partialLine("the older dump", growth.olderDamage) +
                     fmt::format("Since the older dump: {}.\n", withSign(sizeText(growth.bytes)));
  for (size_t rank = 0; const Finding& finding : findings) {
    text += findingText(++rank, withSign(sizeText(finding.bytes)), finding);
  }
  text += growth.classes.empty() ? "\nNo class has grown.\n" : "\nClasses that have grown:\n";
  for (const Share& share : growth.classes) {
    text += fmt::format("{:>12} {:>12}  {}\n", withSign(sizeText(share.bytes)), withSign(countText(share.count)),
                        oneLine(share.name));
  }
  return text;
}

template <typename Items, typename Convert>
Json arrayOf(const Items& items, Convert convert) {
  Json array = Json::array();
  for (const auto& each : items) array.append(convert(each));
  return array;
}

Json textJson(const std::string& text) { return text; }

Json shareJson(const Share& share) {
  return Json::object().set("class", share.name).set("count", share.count).set("size", share.bytes);
}

Json branchJson(const Branch& branch) {
  Json json = Json::object().set("class", branch.name).set("count", branch.count).set("retained", branch.bytes);
  if (!branch.children.empty()) json.set("children", arrayOf(branch.children, branchJson));
  return json;
}

Json findingJson(const Finding& finding) {
  Json json =
      branchJson(finding).set("classLoader", finding.isClassLoader).set("path", arrayOf(finding.path, textJson));
  if (!finding.inside.empty()) json.set("inside", arrayOf(finding.inside, textJson));
  if (!finding.strings.empty()) json.set("strings", arrayOf(finding.strings, textJson));
  return json.set("holds", arrayOf(finding.contents, shareJson));
}

Json damageJson(const std::string& damage) { return damage.empty() ? Json() : Json(damage); }

}  // namespace

Growth compare(const Report& older, const Report& newer) {
  Growth growth{newer.reachable.bytes - older.reachable.bytes, older.damage, newer.classes};
  std::unordered_map<std::string_view, Share> before;
  for (const Share& share : older.classes) before[share.name] = share;
  for (Share& share : growth.classes) {
    const auto found = before.find(share.name);
    if (found == before.end()) continue;
    share.count -= found->second.count;
    share.bytes -= found->second.bytes;
  }
  std::erase_if(growth.classes, [](const Share& share) { return share.bytes <= 0; });
  keepLargest(growth.classes, kGrownClasses);
  return growth;
}

std::string reportText(const Report& report) {
  std::string text = partialLine("the dump", report.damage);
  text += fmt::format("{}: {} in {} objects are strongly reachable; {} in {} are not.\n", oneLine(report.source),
                      sizeText(report.reachable.bytes), countText(report.reachable.count),
                      sizeText(report.all.bytes - report.reachable.bytes),
                      countText(report.all.count - report.reachable.count));
  if (report.growth) {
    text += growthText(*report.growth, report.findings);
  } else {
    text += report.findings.empty()
                ? "\nNo such object is strongly reachable. A dump does not say which classes implement an interface.\n"
                : findingsText(report.findings, report.reachable.bytes);
  }
  if (report.unreachable.empty()) return text;
  return text + "\nNot strongly reachable, with shares of the whole dump:\n" +
         findingsText(report.unreachable, report.all.bytes);
}

Json reportJson(const Report& report) {
  Json json = Json::object().set("source", report.source).set("partial", damageJson(report.damage));
  json.set("objects", report.all.count).set("size", report.all.bytes);
  json.set("reachableObjects", report.reachable.count).set("reachableSize", report.reachable.bytes);
  json.set("findings", arrayOf(report.findings, findingJson))
      .set("unreachable", arrayOf(report.unreachable, findingJson));
  json.set("classes",
           arrayOf(std::span(report.classes).first(std::min(report.classes.size(), kClassesInJson)), shareJson));
  if (const std::optional<Growth>& growth = report.growth) {
    json.set("growth", Json::object()
                           .set("size", growth->bytes)
                           .set("partial", damageJson(growth->olderDamage))
                           .set("classes", arrayOf(growth->classes, shareJson)));
  }
  return json;
}

}  // namespace siphon::tools
