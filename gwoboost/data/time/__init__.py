"""Time columns, clocks and lags."""
