"""Loads each comma-separated list of files with `datasets`, and prints its rows as one line."""

import json
import sys

from datasets import load_dataset

for files in sys.argv[1:]:
    kind = "parquet" if files.endswith(".parquet") else "json"
    print(json.dumps(list(load_dataset(kind, data_files=files.split(","), split="train"))))
