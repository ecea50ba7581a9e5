"""All that opens what earlier releases stored. No world imports it, and it is never improved."""
