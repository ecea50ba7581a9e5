"""The client: environments in this process or on a server, and the scripted policies."""
