"""What a controller finds in place of Webots. In its own process, this folder is on `sys.path`.

That interpreter may be Python 3.8 with no packages, so only the standard library is imported.
"""
