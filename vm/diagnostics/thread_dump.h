#pragma once

#include <string>

#include "vm/thread/thread.h"

namespace siphon {

/// What jstack and SIGQUIT print: each Java thread with its stack and locks, then the deadlocks. Takes a safepoint,
/// in which `withSynchronizers` also walks the heap for the java.util.concurrent locks that are held.
std::string describeThreads(Thread& thread, bool withSynchronizers);
/// Prints the answer to SIGQUIT: the threads and the heap, and what else the flags ask for.
void printQuitReport(Thread& thread);

}  // namespace siphon
