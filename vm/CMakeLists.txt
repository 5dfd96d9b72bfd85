# Generated code reads C++ structures by offset, and the heap is read as many types.
add_compile_options(-Wno-invalid-offsetof -fno-strict-aliasing -fwrapv -ftls-model=initial-exec)

siphon_layer(vm_base base formats_classfile Threads::Threads)
target_compile_options(vm_base INTERFACE -Wno-invalid-offsetof -fno-strict-aliasing)
siphon_layer(vm_object object vm_base)
siphon_layer(vm_code code vm_object)
siphon_layer(vm_thread thread vm_code)
siphon_layer(vm_heap heap vm_thread)
siphon_layer(vm_codegen codegen vm_heap ${ASMJIT_LIBRARY})
siphon_layer(vm_runtime runtime vm_codegen formats_archive jni_headers ${CMAKE_DL_LIBS})
siphon_layer(vm_interpreter interpreter vm_runtime)
siphon_layer(vm_image image vm_runtime)
siphon_layer(vm_cache cache vm_image)
siphon_layer(vm_jit jit vm_cache ${DEFLATE_LIBRARY})
siphon_layer(vm_diagnostics diagnostics vm_runtime formats_attach formats_hprof ZLIB::ZLIB backtrace)
set_source_files_properties(diagnostics/crash/crash_report.cpp PROPERTIES COMPILE_OPTIONS -idirafter${GCC_INCLUDE_DIR})
siphon_layer(vm_natives natives vm_image vm_diagnostics ${DEFLATE_LIBRARY})

# A full collection computes addresses by counting bits. The loops are too slow to test with unless they are inlined.
target_compile_options(vm_heap PRIVATE -mpopcnt -O2)
# Every start runs its checksums and its loop over the archived objects.
target_compile_options(vm_image PRIVATE -O2)
set_source_files_properties(base/checksum.cpp PROPERTIES COMPILE_OPTIONS -O2)
# Lets sqrt be one instruction. Loading libm for it would slow every start.
set_source_files_properties(natives/lang/object_natives.cpp PROPERTIES COMPILE_OPTIONS -fno-math-errno)
