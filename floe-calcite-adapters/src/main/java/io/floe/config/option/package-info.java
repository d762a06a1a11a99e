/** The {@code floe.*} and {@code clickhouse.*} options, and which level of them wins. */
@NullMarked
package io.floe.config.option;

import org.jspecify.annotations.NullMarked;
