"""Compiles the project and a user's file, through CMake."""
