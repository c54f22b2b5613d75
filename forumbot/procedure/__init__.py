"""The five steps. A `Turn` takes a fight, a post or the time, and dice; it gives the fight and events."""
