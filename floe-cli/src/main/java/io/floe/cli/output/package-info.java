/** What a run reports, and how the command line prints it as text or JSON. */
@NullMarked
package io.floe.cli.output;

import org.jspecify.annotations.NullMarked;
