"""A desktop app for exploring linear regressions."""

__version__ = "0.2.0"
