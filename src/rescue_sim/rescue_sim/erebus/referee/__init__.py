"""A referee that speaks Erebus 26.1's packets and applies its scoring. It knows no physics."""
