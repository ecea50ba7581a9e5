"""The advisor: hear a citizen out, then say what to claim and which papers to collect."""
