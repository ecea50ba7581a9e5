"""The readers of releases 1.0.0 and 1.1.0, whose stored episodes hold raw replies."""
