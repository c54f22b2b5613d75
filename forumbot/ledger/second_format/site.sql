CREATE INDEX entries_with_cards ON entries (fight) WHERE kind IN ('roster', 'sheet_changed');
