"""The serial link to a microcontroller, and the parts that hang behind it. See docs/link.md."""
