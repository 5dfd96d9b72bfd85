#include "tools/jtop/exports.h"

#include <fmt/core.h>

#include <boost/nowide/utf/convert.hpp>

#include "tools/common/text.h"

namespace siphon::tools::jtop {
namespace {

constexpr std::pair<std::string_view, int64_t GcCounts::*> kGcKinds[] = {
    {"young", &GcCounts::young}, {"full", &GcCounts::full}, {"concurrent", &GcCounts::concurrent}};

Json countersJson(const Reading& reading) {
  Json json = Json::object().set("collector", collectorName(reading.collector));
  for (const Pool& pool : kPools) {
    const std::optional<Space>& space = reading.*pool.space;
    json.set(pool.key, space ? Json::object().set("used", space->used).set("capacity", space->capacity) : Json());
  }
  for (auto [kind, count] : kGcKinds) json.set(fmt::format("{}GcCount", kind), reading.counts.*count);
  Json promoted = Json::object();
  for (size_t i = 0; reading.promoted && i < std::size(kPromotionRules); i++) {
    promoted.set(kPromotionRules[i].key, (*reading.promoted)[i]);
  }
  return json.set("gcTime", reading.pausedSeconds)
      .set("loadedClasses", reading.loadedClasses)
      .set("unloadedClasses", reading.unloadedClasses)
      .set("promoted", reading.promoted ? std::move(promoted) : Json());
}

Json vmJson(const WatchedVm& vm) {
  const Overview& overview = vm.overview();
  Json findings = Json::array();
  for (const Finding& finding : overview.findings) {
    findings.append(Json::object()
                        .set("id", finding.id)
                        .set("title", finding.title)
                        .set("evidence", finding.evidence)
                        .set("advice", finding.advice));
  }
  return Json::object()
      .set("pid", vm.pid())
      .set("name", vm.name())
      .set("vmName", vm.counterText(Counter::kVmName))
      .set("uptime", vm.uptime())
      .set("heap", overview.heap.json())
      .set("gcShare", overview.pausedShare)
      .set("allocationRate", overview.allocationRate)
      .set("threads", overview.usage.threads)
      .set("cpuCores", overview.cpuCores)
      .set("resident", overview.usage.residentBytes)
      .set("counters", vm.history().empty() ? Json() : countersJson(vm.history().latest()))
      .set("findings", std::move(findings));
}

/// The format wants all lines of a metric together, under one HELP and TYPE.
class Exposition {
 public:
  void startVm(const WatchedVm& vm) {
    // A label is UTF-8 with three escapes.
    std::string name = boost::nowide::utf::convert_string<char>(vm.name().data(), vm.name().data() + vm.name().size());
    name = replaceAll(replaceAll(replaceAll(name, "\\", "\\\\"), "\"", "\\\""), "\n", "\\n");
    vmLabels_ = fmt::format(R"(pid="{}",name="{}")", vm.pid(), name);
  }

  void add(std::string_view metric, std::string_view help, std::optional<double> value, std::string_view label = {},
           std::string_view labelValue = {}) {
    if (!value) return;
    std::string& text = metrics_[metric];
    if (text.empty()) {
      text = fmt::format("# HELP jtop_{0} {1}\n# TYPE jtop_{0} {2}\n", metric, help,
                         metric.ends_with("_total") ? "counter" : "gauge");
    }
    std::string extra = label.empty() ? "" : fmt::format(R"(,{}="{}")", label, labelValue);
    text += fmt::format("jtop_{}{{{}{}}} {}\n", metric, vmLabels_, extra, *value);
  }

  std::string text() const {
    std::string all;
    for (const auto& [metric, lines] : metrics_) all += lines;
    return all;
  }

 private:
  std::string vmLabels_;
  std::map<std::string_view, std::string> metrics_;
};

void addCounters(Exposition& out, const Reading& reading) {
  for (const Pool& pool : kPools) {
    if (const std::optional<Space>& space = reading.*pool.space) {
      out.add("space_used_bytes", "Memory in use in a space.", space->used, "space", pool.key);
      out.add("space_capacity_bytes", "Present size of a space.", space->capacity, "space", pool.key);
    }
  }
  for (auto [kind, count] : kGcKinds) {
    out.add("gc_collections_total", "Collections, or steps of concurrent ones.", reading.counts.*count, "kind", kind);
  }
  out.add("gc_pause_seconds_total", "Time paused for collections.", reading.pausedSeconds);
  out.add("classes_loaded_total", "Classes loaded.", reading.loadedClasses);
  out.add("classes_unloaded_total", "Classes unloaded.", reading.unloadedClasses);
  for (size_t i = 0; reading.promoted && i < std::size(kPromotionRules); i++) {
    out.add("promoted_bytes_total", "Promoted to old by a rule.", (*reading.promoted)[i], "rule",
            kPromotionRules[i].key);
  }
}

}  // namespace

std::string jsonText(const Vms& vms) {
  Json all = Json::array();
  for (const auto& [pid, vm] : vms) all.append(vmJson(*vm));
  return all.line();
}

std::string prometheusText(const Vms& vms) {
  Exposition out;
  for (const auto& [pid, vm] : vms) {
    const Overview& overview = vm->overview();
    out.startVm(*vm);
    out.add("uptime_seconds", "Age of the process.", vm->uptime());
    out.add("heap_used_bytes", "Heap in use.", overview.heap.used);
    out.add("heap_committed_bytes", "Present size of the heap.", overview.heap.committed);
    out.add("heap_max_bytes", "Largest size of the heap.", overview.heap.max);
    out.add("allocation_bytes_per_second", "Estimated rate of allocation.", overview.allocationRate);
    out.add("threads", "Threads of the process.", overview.usage.threads);
    out.add("cpu_seconds_total", "User and system CPU time.", overview.usage.cpuSeconds);
    out.add("resident_bytes", "Resident memory.", overview.usage.residentBytes);
    for (const Finding& finding : overview.findings) out.add("finding", "A finding that holds.", 1, "id", finding.id);
    if (!vm->history().empty()) addCounters(out, vm->history().latest());
  }
  return out.text();
}

}  // namespace siphon::tools::jtop
