"""The machine around a command: folders, child processes and missing packages."""
