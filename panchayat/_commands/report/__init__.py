"""`panchayat report`: run files as one HTML page."""
