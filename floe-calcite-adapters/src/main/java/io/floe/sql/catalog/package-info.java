/** The schemas and tables of the virtual database, and what each can do before rows leave it. */
@NullMarked
package io.floe.sql.catalog;

import org.jspecify.annotations.NullMarked;
