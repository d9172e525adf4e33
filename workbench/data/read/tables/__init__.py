"""Tables with one row per sample: features, lists of images, and eye coordinates."""
