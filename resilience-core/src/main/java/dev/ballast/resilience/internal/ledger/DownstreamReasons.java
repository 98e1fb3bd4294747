package dev.ballast.resilience.internal.ledger;

import dev.ballast.resilience.internal.scope.Degradation;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Reads the reasons that another service gives for a degraded reply. They are untrusted text, and become meter tags, log
 * lines and headers, so everything about them is bounded here. What does not fit becomes {@code dependency/other}: the
 * reply still counts as degraded.
 */
public final class DownstreamReasons {
    static final int MAX_HEADER_LENGTH = 2048;
    static final int MAX_IN_A_REPLY = 16;
    static final int MAX_SEGMENT_LENGTH = 64;
    /** The receiver's own name for the dependency comes on top. */
    static final int MAX_DEPTH = 4;

    static final int MAX_OF_A_DEPENDENCY = 50;
    static final int MAX_IN_ALL = 500;

    private static final String LEFT_OUT = "...";
    private static final Pattern UNSAFE = Pattern.compile("[^\\p{L}\\p{M}\\p{N} _.:#@()+-]");

    // As many keys as the engine has dependencies.
    private final Map<String, Set<String>> admitted = new ConcurrentHashMap<>();
    private int count;

    DownstreamReasons() {}

    /** Each reason in the header as a path that begins with the dependency, or nothing if the header names none. */
    public List<Degradation> read(String dependency, String header) {
        String name = ReasonRegistry.printable(dependency);
        Set<String> paths = new LinkedHashSet<>();
        boolean tooLong = header.length() > MAX_HEADER_LENGTH;
        // A reason that the bound cuts in two is not taken for another one.
        String whole = tooLong ? header.substring(0, Math.max(0, header.lastIndexOf(',', MAX_HEADER_LENGTH))) : header;
        for (String item : whole.split(",")) {
            if (!item.isBlank()) {
                paths.add(paths.size() < MAX_IN_A_REPLY ? admit(name, path(item.strip())) : ReasonRegistry.OTHER);
            }
        }
        if (tooLong) {
            paths.add(ReasonRegistry.OTHER);
        }
        return paths.stream()
                .map(path -> Degradation.reportedBy(dependency, name + "/" + path))
                .toList();
    }

    /** For tests. */
    synchronized void reset() {
        admitted.clear();
        count = 0;
    }

    /** A path that is too deep keeps its start and its end, which is the cause. So a cycle of services stops growing. */
    private static String path(String item) {
        List<String> segments = Arrays.stream(decoded(item).split("/"))
                .filter(segment -> !segment.isBlank())
                .map(DownstreamReasons::segment)
                .collect(Collectors.toCollection(ArrayList::new));
        if (segments.size() > MAX_DEPTH) {
            List<String> middle = segments.subList(MAX_DEPTH - 2, segments.size() - 1);
            middle.clear();
            middle.add(LEFT_OUT);
        }
        return segments.isEmpty() ? ReasonRegistry.OTHER : String.join("/", segments);
    }

    private static String segment(String text) {
        String safe = UNSAFE.matcher(text.strip()).replaceAll("_");
        return safe.substring(
                0, safe.offsetByCodePoints(0, Math.min(MAX_SEGMENT_LENGTH, safe.codePointCount(0, safe.length()))));
    }

    private static String decoded(String item) {
        try {
            // The decoder is for forms, where a plus is a space.
            return URLDecoder.decode(item.replace("+", "%2B"), StandardCharsets.UTF_8);
        } catch (IllegalArgumentException notEncoded) {
            return item;
        }
    }

    private String admit(String dependency, String path) {
        Set<String> known = admitted.computeIfAbsent(dependency, any -> ConcurrentHashMap.newKeySet());
        if (known.contains(path)) {
            return path;
        }
        synchronized (this) {
            if (known.size() < MAX_OF_A_DEPENDENCY && count < MAX_IN_ALL && known.add(path)) {
                count++;
            }
        }
        return known.contains(path) ? path : ReasonRegistry.OTHER;
    }
}
