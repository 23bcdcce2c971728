"""The differential campaign: generated real runs, and their comparison with `testtape replay`."""
