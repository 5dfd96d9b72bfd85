siphon_tool(jinfo STATIC formats_classfile)
