"""Fights with no GM: the challenge, who takes part, what stands in for the GM, and what both sides must agree to."""
