#!/bin/sh
# Finishes the environment in $1 with TRL, `transformers serve` and verl.
set -eu
install="$1/bin/uv pip install --quiet --python $1"
$install trl==1.21.0 'transformers[serving]==5.27.1' matplotlib -e .
# verl pins an older transformers, and needs much more to train. Its dataset class and its reward
# manager import only these.
$install --no-deps verl==0.9.1
$install ray==2.61.0 tensordict==0.10.0 omegaconf pillow codetiming
# The tests serve this model, and call no outside service themselves.
"$1/bin/python" -c 'from huggingface_hub import snapshot_download as download
download("HuggingFaceTB/SmolLM2-135M-Instruct", allow_patterns=["*.json", "*.txt", "model.safetensors"])'
