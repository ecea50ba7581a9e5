"""Tasks from the files in a user's folder."""
