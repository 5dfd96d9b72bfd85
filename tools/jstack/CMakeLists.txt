siphon_tool(jstack STATIC)
