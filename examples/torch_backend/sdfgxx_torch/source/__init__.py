"""The pieces that C++ source is written from."""
