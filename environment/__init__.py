"""The simulations. Private: programs should import `panchayat`."""

__version__ = "1.1.0"
NAME = "village-welfare-allocator"
