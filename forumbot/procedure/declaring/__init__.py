"""Step 1: what each fighter attempts."""
