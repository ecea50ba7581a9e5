"""The simulations. Private: programs should import `panchayat`."""

__version__ = "1.0.0"
NAME = "village-welfare-allocator"
