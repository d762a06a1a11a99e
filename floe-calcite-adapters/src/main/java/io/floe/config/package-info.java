/** The configuration as immutable records: the URL, connections and entities. */
@NullMarked
package io.floe.config;

import org.jspecify.annotations.NullMarked;
