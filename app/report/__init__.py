"""The report of a study. `contents` lists its sections."""
