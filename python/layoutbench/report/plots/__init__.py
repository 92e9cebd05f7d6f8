"""The figures. A module has a function for each kind, which returns None if it has no data."""
