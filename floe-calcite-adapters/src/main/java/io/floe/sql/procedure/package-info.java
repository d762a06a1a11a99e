/** The procedures of the schema {@code floe}, which CALL runs. */
@NullMarked
package io.floe.sql.procedure;

import org.jspecify.annotations.NullMarked;
