#pragma once

namespace siphon {
class Thread;
}

namespace siphon::agent {

/// Publishes the counter file, arranges for it and the socket to go when the VM ends, and watches for OutOfMemoryError.
/// Called once the heap exists and SIGQUIT is caught, before the class library boots.
void start();
/// Answers SIGQUIT, on the signal thread: opens the attach socket if a tool asks for it, or else prints a thread dump.
void onQuitSignal(Thread& thread);

}  // namespace siphon::agent
