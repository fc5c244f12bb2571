"""The figures of docs/subgroups.md."""
