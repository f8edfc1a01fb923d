"""The parts of `fit_reading.py`."""
