/**
 * A YAML file as values that know their lines and variables. It knows no key of the configuration.
 */
@NullMarked
package io.floe.config.yaml.tree;

import org.jspecify.annotations.NullMarked;
