package io.floe.source;

/** A table or view in a schema's listing. */
public record TableEntry(String name, boolean isView) {}
