"""Cryptography that runs in this process, and sends nothing."""
