"""Designing a board of card solids, from pictures and a seed."""
