"""What every world is played by: rules, tasks, episodes and the registry."""
