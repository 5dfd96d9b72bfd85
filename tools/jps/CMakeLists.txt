siphon_tool(jps STATIC)
