"""The dialogs. None of them blocks the window from taking results."""
