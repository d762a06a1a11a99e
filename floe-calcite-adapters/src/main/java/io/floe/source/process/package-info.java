/** Runs an ODBC driver in a child process, so that its crash or hang takes only its statement. */
@NullMarked
package io.floe.source.process;

import org.jspecify.annotations.NullMarked;
