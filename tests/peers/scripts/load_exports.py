"""Loads each comma-separated list of files with `datasets`, and prints its rows as one line."""

import json
import sys

from datasets import load_dataset

for files in sys.argv[1:]:
    print(json.dumps(list(load_dataset("json", data_files=files.split(","), split="train"))))
