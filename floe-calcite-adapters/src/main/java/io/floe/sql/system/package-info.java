/** The schema {@code floe}: tables of runs, rejects, violations and settings. */
@NullMarked
package io.floe.sql.system;

import org.jspecify.annotations.NullMarked;
