"""The clients' methods and their logic, which does no input or output."""
