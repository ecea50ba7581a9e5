"""`panchayat eval`: play a policy on many cases, keep each episode, and sum them up."""
