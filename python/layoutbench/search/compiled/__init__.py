"""The runner that compiles a user's file for each batch of candidates."""
