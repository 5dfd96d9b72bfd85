#include "vm/interpreter/interpreter.h"

#include "vm/interpreter/x64/interpreter_generator.h"
#include "vm/interpreter/x64/stub_generator.h"

namespace siphon {

void generateInterpreter() {
  interpreter::generateStubs();
  interpreter::InterpreterGenerator().generate();
}

}  // namespace siphon
