"""Runs inside a trial of `fit`, and notes what the script would ask of a card."""
