"""What the server answers, over HTTP, WebSocket and MCP."""
