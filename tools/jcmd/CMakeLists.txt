siphon_tool(jcmd STATIC)
