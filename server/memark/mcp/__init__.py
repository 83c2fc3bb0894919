"""The MCP server. It translates, and holds no rules."""
