"""The detector benchmark: `python -m rescue_bringup.benchmarks.detection SHARED_DIR`."""
