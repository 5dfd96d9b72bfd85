#pragma once

namespace siphon {

/// Generates the interpreter and the stubs, and fills in `stubs`. Needs the code cache and the card table, and no
/// class: what it must know of library fields it reads from `offsets` when it runs.
void generateInterpreter();

}  // namespace siphon
