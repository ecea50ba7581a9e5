"""The `panchayat` command and `baseline.py`."""
