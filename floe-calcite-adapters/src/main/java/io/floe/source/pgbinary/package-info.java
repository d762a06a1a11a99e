/** PostgreSQL's binary forms of values, as COPY and record_send write them. */
@NullMarked
package io.floe.source.pgbinary;

import org.jspecify.annotations.NullMarked;
