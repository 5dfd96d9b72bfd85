siphon_unit_tests(classfile_test unit/classfile formats_classfile formats_archive)

siphon_unit_tests(archive_test unit/archive formats_archive)

siphon_unit_tests(perfdata_test unit/perfdata formats_perfdata)

siphon_unit_tests(attach_test unit/attach formats_attach)

siphon_unit_tests(base_test unit/base vm_base)

siphon_unit_tests(object_test unit/object vm_object)

siphon_unit_tests(thread_test unit/thread vm_thread)

siphon_unit_tests(heap_test unit/heap vm_heap)

siphon_unit_tests(codegen_test unit/codegen vm_codegen)

siphon_unit_tests(runtime_test unit/runtime)
target_sources(runtime_test PRIVATE ../vm/runtime/large_angles.cpp)

siphon_unit_tests(jit_test unit/jit vm_jit)

enable_language(C)
add_subdirectory(vm/jni)

siphon_unit_tests(tools_test unit/tools tools_common)
target_sources(tools_test PRIVATE ../tools/jmap/heap_layout.cpp ../tools/jmap/heap_report.cpp)
target_sources(tools_test PRIVATE ../tools/jtop/findings.cpp ../tools/jtop/history.cpp)
target_compile_definitions(tools_test PRIVATE SIPHON_CAPTURES="${CMAKE_CURRENT_SOURCE_DIR}/tools/perfdata")

siphon_unit_tests(jheap_test unit/jheap)
target_sources(jheap_test PRIVATE ../tools/jheap/dominators.cpp ../tools/jheap/id_index.cpp)

add_subdirectory(fuzz)
