/** Plans a load: its columns, its contract and its gate. */
@NullMarked
package io.floe.sql.insert;

import org.jspecify.annotations.NullMarked;
