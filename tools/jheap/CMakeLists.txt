siphon_tool(jheap STATIC formats_hprof formats_classfile)
target_compile_options(jheap PRIVATE -mpopcnt)
