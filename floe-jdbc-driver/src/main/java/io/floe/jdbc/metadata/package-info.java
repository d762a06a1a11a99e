/** The rows that DatabaseMetaData returns. It is not part of the public API. */
@NullMarked
package io.floe.jdbc.metadata;

import org.jspecify.annotations.NullMarked;
