/** The URL, the YAML file and the session's options, as immutable records. */
@NullMarked
package io.floe.config;

import org.jspecify.annotations.NullMarked;
