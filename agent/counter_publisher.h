#pragma once

namespace siphon::agent {

/// Starts the thread that makes the counter file and keeps it fresh, and has the file removed when the VM ends.
void startPublishingCounters();

}  // namespace siphon::agent
