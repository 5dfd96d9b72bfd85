// The full-screen terminal. Only terminal.cpp sees ncurses and its macros.
#pragma once

#include "tools/jtop/pages.h"

namespace siphon::tools::jtop {

enum class Key { kNone, kRedraw, kUp, kDown, kOpen, kBack, kZoomIn, kZoomOut, kQuit };

/// Takes over the screen while it lives. A signal that ends the program arrives as kQuit, and takes effect afterwards.
class Terminal {
 public:
  Terminal();
  Terminal(const Terminal&) = delete;
  ~Terminal();

  Canvas canvas() const;
  /// Cuts what does not fit.
  void show(const Page& page);
  /// kNone when the time is up, or earlier.
  Key awaitKey(double seconds);
};

}  // namespace siphon::tools::jtop
