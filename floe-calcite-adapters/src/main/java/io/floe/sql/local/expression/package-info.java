/** Rewrites expressions so that Calcite's generated code gives standard SQL's answers. */
@NullMarked
package io.floe.sql.local.expression;

import org.jspecify.annotations.NullMarked;
