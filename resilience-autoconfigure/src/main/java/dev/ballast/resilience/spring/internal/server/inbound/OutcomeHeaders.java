package dev.ballast.resilience.spring.internal.server.inbound;

import dev.ballast.resilience.internal.scope.Degradation;
import dev.ballast.resilience.internal.scope.RequestScope;
import dev.ballast.resilience.spring.internal.config.hosts.DegradedHeader;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The response headers that say whether a request was degraded, and whether its retries are spent. */
public final class OutcomeHeaders {

    public static final String NO_RETRY = "X-No-Retry";

    // Servers and proxies refuse a response whose headers pass 4 or 8 KB together.
    private static final int MAX_LENGTH = 1024;
    private static final String OTHER = "other";
    private static final HexFormat HEX = HexFormat.of().withUpperCase();

    private final boolean listsReasons;

    OutcomeHeaders(boolean listsReasons) {
        this.listsReasons = listsReasons;
    }

    /** Whether the response needs any of these headers. */
    public static boolean areNeeded(RequestScope scope) {
        return scope.retriesSpent() || mustNotBeStored(scope);
    }

    private static boolean mustNotBeStored(RequestScope scope) {
        return !scope.degradations().isEmpty() || scope.marked();
    }

    /**
     * Whether a handler that copies the headers of another service's reply must be kept from passing on this one. Its
     * reasons are in this response already, under their whole path, if callers are to know them at all.
     */
    public static boolean isReportedAlready(RequestScope scope, @Nullable String header) {
        return DegradedHeader.NAME.equalsIgnoreCase(header)
                && scope.degradations().stream().anyMatch(Degradation::downstream);
    }

    /** @param headers sets a header, replacing its earlier values */
    public void write(RequestScope scope, int status, BiConsumer<String, String> headers) {
        writeDegradations(scope, headers);
        if (status >= 400 && scope.retriesSpent()) {
            headers.accept(NO_RETRY, "true");
        }
    }

    /** The part of {@link #write} that describes the body. */
    public void writeDegradations(RequestScope scope, BiConsumer<String, String> headers) {
        String reasons = listedReasons(scope);
        if (reasons != null) {
            headers.accept(DegradedHeader.NAME, reasons);
        }
        if (mustNotBeStored(scope)) {
            headers.accept("Cache-Control", "no-store");
        }
    }

    /** Null if there are none, or callers are not to know them. */
    public @Nullable String listedReasons(RequestScope scope) {
        List<Degradation> degradations = scope.degradations();
        return listsReasons && !degradations.isEmpty() ? reasons(degradations) : null;
    }

    /**
     * Sorted, because parallel calls fail in any order. Other services get the room that this one's own reasons leave. It is
     * never empty, which a caller would take for a complete reply.
     */
    private static String reasons(List<Degradation> degradations) {
        SortedSet<String> listed = new TreeSet<>();
        int room = fill(
                listed,
                MAX_LENGTH + 1,
                degradations.stream().filter(each -> !each.downstream()).map(Degradation::reason));
        List<Degradation> reported =
                degradations.stream().filter(Degradation::downstream).toList();
        room = fill(listed, room, reported.stream().map(Degradation::reason));
        fill(
                listed,
                room,
                reported.stream()
                        .filter(each -> !listed.contains(token(each.reason())))
                        .map(each -> each.dependency() + "/" + OTHER));
        return listed.isEmpty() ? OTHER : String.join(",", listed);
    }

    /** Adds those that fit, each with its comma, and returns the room that is left. */
    private static int fill(Set<String> listed, int room, Stream<String> reasons) {
        int left = room;
        for (String reason : reasons.map(OutcomeHeaders::token).sorted().toList()) {
            if (reason.length() < left && listed.add(reason)) {
                left -= reason.length() + 1;
            }
        }
        return left;
    }

    private static String token(String reason) {
        StringBuilder token = new StringBuilder();
        for (byte octet : reason.getBytes(StandardCharsets.UTF_8)) {
            if (octet > ' ' && octet < 0x7f && ",%\"\\".indexOf(octet) < 0) {
                token.append((char) octet);
            } else {
                token.append('%').append(HEX.toHexDigits(octet));
            }
        }
        return token.toString();
    }
}
