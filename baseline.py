"""Score a model, or the greedy policy if no key is set. See `python baseline.py --help`."""

from panchayat._commands.baseline import app

if __name__ == "__main__":
    app()
