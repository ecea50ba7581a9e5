"""Grants: plan the last working days of the year so that no grant lapses."""
