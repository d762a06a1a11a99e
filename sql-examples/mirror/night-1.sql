CALL floe.native_execute('ch', 'DROP DATABASE IF EXISTS mirrored SYNC');

-- The first night creates the database and a table for each of the source's.
CALL floe.run('erp');

SELECT * FROM ch.mirrored.customers ORDER BY id;

-- Customer 2 has no email, and stays outstanding until the source mends it.
SELECT entity, errors FROM floe.outstanding WHERE entity LIKE 'erp.%';
