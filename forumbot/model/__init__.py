"""What is stored: a fight, its events, sheets and questions. Every stage shares these, and they import none."""
