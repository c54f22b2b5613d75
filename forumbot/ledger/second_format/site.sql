CREATE INDEX entries_with_cards ON entries (fight) WHERE kind = 'roster';
