"""What a model can do with the library. The MCP server offers it as tools."""
