"""Random legal worlds, written as the `.wbt` files that Erebus loads."""
