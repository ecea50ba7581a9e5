"""A user's own families: read from cells, then played as a village or given a proposed plan."""
