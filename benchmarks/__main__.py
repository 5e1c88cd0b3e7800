"""`python -m benchmarks [NAME…]` runs some or all of the benchmarks, each in a process of its own."""

import os
import subprocess
import sys

NAMES = "app explaining shapley audit record training learning goal importing scale devices thesis"

for name in sys.argv[1:] or NAMES.split():
    print(f"\n== {name}", flush=True)
    # As the glassdesk command does. The peers get the same single thread.
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=True, env=environment)
