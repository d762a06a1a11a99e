package io.floe.load.task;

import java.util.function.Supplier;

/**
 * The processes that stage a session's loads.
 *
 * @param config gives the text from which they read the same configuration
 */
public record Workers(TaskRunner runner, Supplier<String> config) {}
