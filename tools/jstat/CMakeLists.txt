siphon_tool(jstat STATIC)
