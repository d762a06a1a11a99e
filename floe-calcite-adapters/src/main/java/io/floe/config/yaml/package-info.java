/** Reads a YAML file into the configuration's records. Every error names its line. */
@NullMarked
package io.floe.config.yaml;

import org.jspecify.annotations.NullMarked;
