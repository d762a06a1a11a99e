/** The schemas and tables of the virtual database. */
@NullMarked
package io.floe.sql.catalog;

import org.jspecify.annotations.NullMarked;
