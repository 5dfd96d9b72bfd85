// The watched VMs as data for other programs.
#pragma once

#include <string>

#include "tools/jtop/watch.h"

namespace siphon::tools::jtop {

std::string jsonText(const Vms& vms);
/// Prometheus's text exposition format, version 0.0.4.
std::string prometheusText(const Vms& vms);

}  // namespace siphon::tools::jtop
