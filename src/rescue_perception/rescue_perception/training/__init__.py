"""Draws synthetic letters and trains the heat-map network on them."""
