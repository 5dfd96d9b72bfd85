#include "vm/natives/natives.h"

#include "vm/natives/binding.h"
#include "vm/natives/jni/function_table.h"
#include "vm/natives/libraries.h"
#include "vm/natives/misc/libverify.h"
#include "vm/runtime/java_thread.h"
#include "vm/runtime/loader/old_verifier.h"
#include "vm/runtime/native_binding.h"

namespace siphon {

std::string initializeNatives() {
  static JniTable table;
  addArrayFunctions(table);
  addCallFunctions(table);
  addClassFunctions(table);
  addFieldFunctions(table);
  addObjectFunctions(table);
  addStringFunctions(table);

  jniFunctionTable = &table;
  bindNativeMethod = bindNative;
  verifyByInference = runLibverify;
  return openLibjava();
}

}  // namespace siphon
