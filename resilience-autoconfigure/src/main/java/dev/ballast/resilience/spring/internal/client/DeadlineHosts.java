package dev.ballast.resilience.spring.internal.client;

import dev.ballast.resilience.internal.settings.InvalidSettingsException;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The hosts that are told the deadline. */
final class DeadlineHosts {

    private static final Pattern VALID = Pattern.compile("\\*|(\\*\\.)?[a-z0-9_][a-z0-9_.-]*|\\[[0-9a-f:.]+]");

    private final List<String> patterns;
    private final boolean everyHost;

    DeadlineHosts(@Nullable List<String> configured) {
        List<String> given = configured == null
                ? List.of("*")
                : configured.stream()
                        .map(host -> host.trim().toLowerCase(Locale.ROOT))
                        .toList();
        patterns = given.equals(List.of("none")) ? List.of() : given;
        everyHost = patterns.contains("*");
        for (String pattern : patterns) {
            InvalidSettingsException.require(
                    VALID.matcher(pattern).matches(),
                    "resilience.client.deadline-hosts",
                    pattern,
                    "a host without scheme, port or path, such as prices or *.example.com, or 'none' alone");
        }
    }

    boolean includes(URI uri) {
        if (everyHost) {
            return true;
        }
        String host = hostOf(uri);
        return patterns.stream()
                .anyMatch(pattern ->
                        pattern.startsWith("*") ? host.endsWith(pattern.substring(1)) : host.equals(pattern));
    }

    /** URI finds no host in a name with an underscore, which container networks hand out. */
    private static String hostOf(URI uri) {
        String host = uri.getHost();
        if (host == null) {
            String authority = Objects.toString(uri.getRawAuthority(), "");
            host = authority.substring(authority.lastIndexOf('@') + 1).replaceFirst(":\\d*$", "");
        }
        return host.toLowerCase(Locale.ROOT);
    }
}
