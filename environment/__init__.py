"""The simulations. Private: programs should import `panchayat`."""

__version__ = "1.2.0"
NAME = "village-welfare-allocator"
