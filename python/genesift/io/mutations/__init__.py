"""Mutations: MAFs and their kin, matrices, studies, panels and passenger rates."""
