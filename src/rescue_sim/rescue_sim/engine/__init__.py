"""Motion, rays and pictures for either league. Metres, with z up and the floor at 0."""
