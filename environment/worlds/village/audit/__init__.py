"""The `audit` task: need is hidden, registers err, and field visits are few."""
