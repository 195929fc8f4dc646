"""A desktop app for exploring linear regressions."""

__version__ = "0.1.0"
