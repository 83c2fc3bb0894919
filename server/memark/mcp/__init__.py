"""The MCP server. It translates between MCP and the library, and holds no rules of its own."""
