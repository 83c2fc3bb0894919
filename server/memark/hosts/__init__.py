"""The programs that run agents: their payloads, their caps, and connecting them."""
