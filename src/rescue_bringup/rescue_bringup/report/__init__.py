"""The match report: one HTML file that needs no network and no scripts."""
