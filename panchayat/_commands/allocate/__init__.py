"""`panchayat allocate`: a register in a file -> a proposed plan."""
