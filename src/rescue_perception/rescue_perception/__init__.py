"""Finds letters, targets, fakes and floor colours."""
