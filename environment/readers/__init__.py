"""Readers of replies. A task's version names its reader, so a released one never changes."""
