package dev.ballast.resilience.spring.internal.client.policy;

import java.util.Comparator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One entry of a dependency's {@code hosts}.
 *
 * @param host as in an {@link Address}; for a wildcard, what follows the asterisk, beginning with its dot
 * @param port {@link #ANY_PORT} if the entry has none
 */
record HostPattern(String host, boolean wildcard, int port) {

    static final String EXPECTED = "hosts without scheme or path, such as prices, *.prices.example:8443 or [::1]:8080";

    /** Of two patterns that match a request, the first in this order wins. */
    static final Comparator<HostPattern> MOST_SPECIFIC_FIRST = Comparator.comparing(HostPattern::wildcard)
            .thenComparing(pattern -> -pattern.host.length())
            .thenComparing(pattern -> pattern.port == HostPattern.ANY_PORT);

    private static final int ANY_PORT = -1;
    private static final int HIGHEST_PORT = 65_535;
    private static final Pattern SYNTAX = Pattern.compile("(?:(\\*\\.)?([\\w.-]+)|(\\[.+]))(?::(\\d{1,5}))?");

    /** Null if it is not valid. */
    static @Nullable HostPattern parse(String entry) {
        Matcher parts = SYNTAX.matcher(entry);
        if (!parts.matches()) {
            return null;
        }
        String host = Address.normalised(parts.group(2) == null ? parts.group(3) : parts.group(2));
        int port = parts.group(4) == null ? ANY_PORT : Integer.parseInt(parts.group(4));
        boolean wildcard = parts.group(1) != null;
        return Address.isName(host) && !host.contains("..") && port != 0 && port <= HIGHEST_PORT
                ? new HostPattern(wildcard ? "." + host : host, wildcard, port)
                : null;
    }

    boolean matches(Address address) {
        return (port == ANY_PORT || port == address.port())
                && (wildcard ? address.host().endsWith(host) : address.host().equals(host));
    }
}
