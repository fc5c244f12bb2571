"""Subgroups of patients, fitted jointly on their drivers, kinds of mutation and burden."""
