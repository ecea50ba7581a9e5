"""The server. Only `api.app:app` is public."""
