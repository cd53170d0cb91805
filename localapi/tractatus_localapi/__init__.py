"""The local API, the agents that call it, and the relay between them."""
