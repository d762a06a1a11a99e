/** The operators that run in the JVM, on Calcite's generated code, without losing a digit. */
@NullMarked
package io.floe.sql.local;

import org.jspecify.annotations.NullMarked;
