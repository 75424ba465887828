"""Containers: two engines behind one small protocol, and the conversation with the agent inside."""
