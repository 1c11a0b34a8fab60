"""Atomic files, workbooks and pools of workers."""
