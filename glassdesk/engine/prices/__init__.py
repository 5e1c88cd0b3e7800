"""Where prices come from: the sample, files and downloads."""
