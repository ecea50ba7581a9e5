"""`panchayat check`: the seven rules and a stock of cheats, for any task."""
