package dev.ballast.resilience.internal.scope;

import java.util.ArrayList;
import java.util.List;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/** The protected calls of one response: how many each dependency got, and which failed. It holds 100 dependencies. */
public final class DependencyCalls {
    public static final int MAX_DEPENDENCIES = 100;

    // A response calls few dependencies, so a search is quicker than a map.
    private final List<Count> counts = new ArrayList<>(4);
    private List<FailedCall> failures = List.of();

    public synchronized void began(String dependency) {
        Count count = countOf(dependency);
        if (count != null) {
            count.calls++;
        } else if (counts.size() < MAX_DEPENDENCIES) {
            counts.add(new Count(dependency));
        }
    }

    public synchronized boolean include(String dependency) {
        return countOf(dependency) != null;
    }

    /** The action gets each dependency with its number of calls, and must not block. */
    public synchronized void forEach(ObjLongConsumer<String> action) {
        for (Count count : counts) {
            action.accept(count.dependency, count.calls);
        }
    }

    /** In the order of their ends. Of those that are alike, only the latest is kept. */
    public synchronized List<FailedCall> failures() {
        return failures;
    }

    synchronized void failed(FailedCall latest) {
        List<FailedCall> next = new ArrayList<>(failures);
        next.removeIf(earlier -> earlier.dependency().equals(latest.dependency())
                && earlier.cover() == latest.cover()
                && earlier.nature() == latest.nature()
                && earlier.nested() == latest.nested());
        if (next.size() == MAX_DEPENDENCIES) {
            next.remove(0);
        }
        next.add(latest);
        failures = next;
    }

    private @Nullable Count countOf(String dependency) {
        for (Count count : counts) {
            if (count.dependency.equals(dependency)) {
                return count;
            }
        }
        return null;
    }

    private static final class Count {
        final String dependency;
        long calls = 1;

        Count(String dependency) {
            this.dependency = dependency;
        }
    }
}
