"""The permit office: get a permit out of departments whose papers depend on one another."""
