"""Step 3: dice that are asked for, given or drawn."""
