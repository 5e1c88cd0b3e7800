"""The use cases that the app and the command line both call."""
