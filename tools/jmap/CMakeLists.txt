siphon_tool(jmap STATIC)
