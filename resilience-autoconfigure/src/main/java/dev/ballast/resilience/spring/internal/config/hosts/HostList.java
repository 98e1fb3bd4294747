package dev.ballast.resilience.spring.internal.config.hosts;

import dev.ballast.resilience.internal.settings.InvalidSettingsException;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The hosts that a property lists: every one if it is unset. */
public final class HostList {

    private static final Pattern VALID = Pattern.compile("\\*|(\\*\\.)?[a-z0-9_][a-z0-9_.-]*|\\[[0-9a-f:.]+]");

    private static final Pattern PORT = Pattern.compile(":\\d*$");

    private final List<String> patterns;
    private final boolean everyHost;

    public HostList(String property, @Nullable List<String> configured) {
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
                    property,
                    pattern,
                    "a host without scheme, port or path, such as prices or *.example.com, or 'none' alone");
        }
    }

    /** A host that is not known is included only if every host is. */
    public boolean includes(@Nullable URI uri) {
        return everyHost || (uri != null && lists(hostOf(uri)));
    }

    /** The same for a host with or without a port. */
    public boolean includesAuthority(@Nullable String authority) {
        return everyHost || (authority != null && lists(hostIn(authority)));
    }

    private boolean lists(String host) {
        return patterns.stream()
                .anyMatch(pattern ->
                        pattern.startsWith("*") ? host.endsWith(pattern.substring(1)) : host.equals(pattern));
    }

    /** URI finds no host in a name with an underscore, which container networks hand out. */
    private static String hostOf(URI uri) {
        String host = uri.getHost();
        return hostIn(host == null ? Objects.toString(uri.getRawAuthority(), "") : host);
    }

    private static String hostIn(String authority) {
        return PORT.matcher(authority.substring(authority.lastIndexOf('@') + 1))
                .replaceFirst("")
                .toLowerCase(Locale.ROOT);
    }
}
