/** OpenLineage events. They hold names and counts, and never a value, a literal or a secret. */
@NullMarked
package io.floe.lineage;

import org.jspecify.annotations.NullMarked;
