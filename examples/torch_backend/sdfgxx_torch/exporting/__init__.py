"""Writes a model out for a C++ application."""
