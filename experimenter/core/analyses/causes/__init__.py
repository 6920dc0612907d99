"""Splits a gap into direct, indirect and background parts, by the team's diagram."""
