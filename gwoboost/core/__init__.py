"""The numerical methods: arrays in, arrays out; no files and no printing."""
