"""The reader of version 2."""

from environment.readers.version_1 import read as read
