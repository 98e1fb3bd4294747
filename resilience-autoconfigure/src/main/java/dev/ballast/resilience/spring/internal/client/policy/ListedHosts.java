package dev.ballast.resilience.spring.internal.client.policy;

import dev.ballast.resilience.internal.settings.ListingSettings;
import dev.ballast.resilience.spring.internal.config.properties.ListedPolicies.Listing;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The {@code hosts} of all dependencies. */
final class ListedHosts {

    private final List<Entry> entries = new ArrayList<>();
    private final List<String> problems = new ArrayList<>();

    ListedHosts(List<Listing> listings) {
        Map<HostPattern, Listing> owners = new HashMap<>();
        for (Listing listing : listings) {
            for (String written : listing.hosts()) {
                HostPattern pattern = HostPattern.parse(written);
                Listing earlier = pattern == null ? null : owners.putIfAbsent(pattern, listing);
                if (pattern == null) {
                    problems.add(keyOf(listing) + " has \"" + written + "\", which is not valid. Use "
                            + HostPattern.EXPECTED + ". For all hosts, set " + RequestDeclarations.PROPERTY + ".");
                } else if (earlier == null) {
                    entries.add(new Entry(pattern, listing.dependency()));
                } else if (!earlier.equals(listing)) {
                    problems.add(keyOf(earlier) + " and " + keyOf(listing) + " both list " + written
                            + ". A request belongs to one dependency: remove one, or give them different ports.");
                }
            }
        }
        entries.sort(Comparator.comparing(Entry::pattern, HostPattern.MOST_SPECIFIC_FIRST));
    }

    /** The dependency that lists it, if any. */
    @Nullable
    String dependencyOf(Address address) {
        for (Entry entry : entries) {
            if (entry.pattern.matches(address)) {
                return entry.dependency;
            }
        }
        return null;
    }

    List<String> dependencies() {
        return entries.stream().map(Entry::dependency).distinct().sorted().toList();
    }

    List<String> problems() {
        return problems;
    }

    private static String keyOf(Listing listing) {
        return listing.settings().source(ListingSettings.HOSTS);
    }

    private record Entry(HostPattern pattern, String dependency) {}
}
