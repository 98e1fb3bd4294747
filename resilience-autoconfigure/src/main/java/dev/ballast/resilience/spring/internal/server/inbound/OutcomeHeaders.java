package dev.ballast.resilience.spring.internal.server.inbound;

import dev.ballast.resilience.internal.scope.Degradation;
import dev.ballast.resilience.internal.scope.RequestScope;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The response headers that say whether a request was degraded, and whether its retries are spent. */
public final class OutcomeHeaders {

    public static final String NO_RETRY = "X-No-Retry";

    // Servers and proxies refuse a response whose headers pass 4 or 8 KB together.
    private static final int MAX_LENGTH = 1024;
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

    /** @param headers sets a header, replacing its earlier values */
    public void write(RequestScope scope, int status, BiConsumer<String, String> headers) {
        String reasons = listedReasons(scope);
        if (reasons != null) {
            headers.accept("X-Degraded", reasons);
        }
        if (mustNotBeStored(scope)) {
            headers.accept("Cache-Control", "no-store");
        }
        if (status >= 400 && scope.retriesSpent()) {
            headers.accept(NO_RETRY, "true");
        }
    }

    /** Null if there are none, or callers are not to know them. */
    public @Nullable String listedReasons(RequestScope scope) {
        List<Degradation> degradations = scope.degradations();
        return listsReasons && !degradations.isEmpty() ? reasons(degradations) : null;
    }

    /** Sorted, because parallel calls fail in any order. */
    private static String reasons(List<Degradation> degradations) {
        StringJoiner line = new StringJoiner(",");
        degradations.stream()
                .map(degradation -> token(degradation.reason()))
                .distinct()
                .sorted()
                .forEachOrdered(reason -> {
                    if (line.length() + 1 + reason.length() <= MAX_LENGTH) {
                        line.add(reason);
                    }
                });
        return line.toString();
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
