/** SQL text to commands: Calcite's Babel parser, behind a pass over the tokens. */
@NullMarked
package io.floe.sql.parse;

import org.jspecify.annotations.NullMarked;
