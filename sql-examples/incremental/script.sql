CALL floe.native_execute('ch', 'CREATE OR REPLACE TABLE shipments
  (id Int64, carrier String, shipped_at DateTime) ENGINE = MergeTree ORDER BY id');

-- What earlier nights have loaded: all but the last day. src.shipments is the entity's own query.
INSERT INTO ch.shipments SELECT * FROM src.shipments WHERE shipped_at < TIMESTAMP '2025-03-10 00:00:00';

-- floe.run reads from the target's highest shipped_at, less the lookback, as bin/floe run does.
-- It adds the last day's 24 rows, and passes over those that the target has.
CALL floe.run('shipments');

SELECT count(*) AS shipments, count(DISTINCT id) AS ids, max(shipped_at) AS latest FROM ch.shipments;
