"""The parts of the desk, one module each."""
