"""Score a model, or the greedy policy if no key is set. See `python baseline.py --help`."""

from panchayat._baseline import app

if __name__ == "__main__":
    app()
