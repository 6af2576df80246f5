import gc
import os
import sys

# Without cached bytecode, every run and every command that a test starts compiles all its libraries again.
sys.dont_write_bytecode = False
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
# Test processes share the cores, so NumPy's threads would only spin while they wait for each other.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# By default the collector walks the libraries' million objects again and again.
gc.set_threshold(50_000)
