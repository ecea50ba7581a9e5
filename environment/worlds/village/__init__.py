"""The village: share one month's welfare budget among the families that need it most."""
