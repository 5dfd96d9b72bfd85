siphon_tool(jheap STATIC formats_hprof formats_classfile)
