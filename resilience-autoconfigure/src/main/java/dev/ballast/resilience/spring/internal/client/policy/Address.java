package dev.ballast.resilience.spring.internal.client.policy;

import java.net.InetAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where a request goes.
 *
 * @param host in lower case and without a final dot; an IPv6 address in full and without its brackets
 */
record Address(String host, int port) {

    private static final Pattern NAME = Pattern.compile("[a-z0-9_][a-z0-9_.:-]{0,252}");
    private static final Pattern IPV6 = Pattern.compile("\\[[0-9a-f]*:[0-9a-f:.]*]");
    private static final Pattern AUTHORITY = Pattern.compile("(?:.*@)?([^@]*?)(?::(\\d{1,5}))?");

    static Address of(URI uri) {
        String host = uri.getHost();
        int port = uri.getPort();
        if (host == null) {
            // URI finds no host in a name with an underscore, which container networks hand out.
            Matcher parts = AUTHORITY.matcher(Objects.toString(uri.getRawAuthority(), ""));
            boolean found = parts.matches();
            host = found ? parts.group(1) : "";
            port = found && parts.group(2) != null ? Integer.parseInt(parts.group(2)) : -1;
        }
        return new Address(normalised(host), port >= 0 ? port : "https".equalsIgnoreCase(uri.getScheme()) ? 443 : 80);
    }

    /** One spelling for all that mean the same host. What is no host keeps characters that no {@link #isName} has. */
    static String normalised(String host) {
        String lower = host.toLowerCase(Locale.ROOT);
        if (lower.startsWith("[") && IPV6.matcher(lower).matches()) {
            try {
                // In brackets it can only be a literal, so nothing is looked up.
                return InetAddress.getByName(lower).getHostAddress();
            } catch (UnknownHostException malformed) {
                return lower;
            }
        }
        return lower.endsWith(".") ? lower.substring(0, lower.length() - 1) : lower;
    }

    /** Whether a normalised host is short and plain enough to name a dependency in meters, logs and endpoints. */
    static boolean isName(String host) {
        return NAME.matcher(host).matches();
    }
}
