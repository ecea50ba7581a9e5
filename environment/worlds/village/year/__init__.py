"""The `year` task: twelve months on one budget."""
