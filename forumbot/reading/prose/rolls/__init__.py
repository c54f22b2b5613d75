"""What a post says about dice: requests for a roll, and typed results."""
