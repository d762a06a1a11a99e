package io.floe.config.yaml;

import io.floe.config.yaml.tree.FileText;
import java.util.Map;

/**
 * A configuration as plain values, for a machine that lacks its files.
 *
 * @param files by their locations, of which that one is the main file's
 * @param variables those that it uses, but for the ones that hold a secret
 */
public record ConfigCopy(
    String location, Map<String, FileText> files, Map<String, String> variables) {}
