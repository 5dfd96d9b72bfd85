#pragma once

#include <string>

namespace siphon::image {

/// What this run's options mean for an archived module graph.
struct ModuleOptions {
  static ModuleOptions current();

  /// There is one graph for no main module, and there may be one for each of the JDK's tools.
  std::string fileName = "modules.image";
  /// The options that choose the graph's modules. An archived graph fits if it was made with the same ones.
  std::string roots;
  /// There are options that add edges or rights to the finished boot layer.
  bool hasAdditions = false;
  /// Why no archived graph can fit; empty if one can.
  std::string obstacle;
};

}  // namespace siphon::image
