CREATE INDEX outbox_by_topic ON outbox (topic, id);
