"""Reports of matches, bags and benches. Each is one HTML file that needs no network."""
