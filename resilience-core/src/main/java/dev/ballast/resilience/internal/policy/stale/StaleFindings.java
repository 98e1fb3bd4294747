package dev.ballast.resilience.internal.policy.stale;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** What one method's calls show to be wrong with its stale values. Each finding is reported once. */
public final class StaleFindings {

    private static final String MEMORY_PROPERTY = "resilience.memory.stale-values";
    private static final String NAME_THE_KEY =
            "Use a value that does not change as the key, such as @ServeStale(key = \"#query.id\").";

    /** Takes the findings about the method. */
    public interface Reporter {
        void report(String code, String problem, String fix);
    }

    private final Reporter reporter;
    private final Set<String> reported = ConcurrentHashMap.newKeySet();

    StaleFindings(Reporter reporter) {
        this.reporter = reporter;
    }

    void perInstance() {
        once(
                "stale-per-instance",
                () ->
                        "Its bean is not a singleton. Each instance has stale values of its own, in memory only, and a new"
                                + " instance has none.",
                "To keep values for longer, move the method to a singleton, and pass it what the answer depends on.");
    }

    void callerUnknown() {
        once(
                "stale-caller-unknown",
                () -> "It was called on a thread that does not say who is calling, so nothing was stored or served.",
                "Hand the work over through Ballast.wrap, or set shared = true if the answer is the same for all.");
    }

    void senderUnknown() {
        once(
                "stale-not-signed-in",
                () ->
                        "It was called for a request whose user is not known, as when nobody is signed in. Such requests get no stale values.",
                "Set shared = true if the answer is the same for all. Otherwise give them a fallback, and silence this finding.");
    }

    void memoryFull(long maxBytes) {
        once(
                "stale-memory-full",
                () -> "The stale values of all methods have filled their " + text(maxBytes) + ". This method holds the"
                        + " most, so its oldest values are dropped early.",
                "Raise " + MEMORY_PROPERTY + ", set stale.store=redis, or lower its stale.max-entries.");
    }

    void collected() {
        once(
                "stale-values-collected",
                () -> "The heap was short, so the garbage collector has taken some of its stale values.",
                "Return copies that hold only what callers need, lower stale.max-entries, or give the JVM more heap.");
    }

    void evictionMismatch() {
        once(
                "stale-eviction-mismatch",
                () ->
                        "Ballast.evict was given arguments that differ in number or type from the key of every stored value,"
                                + " so it evicted nothing.",
                "Pass the method's arguments with their own types, or the one value of its key.");
    }

    void tooLarge(long maxBytes) {
        once(
                "stale-value-too-large",
                () -> "An answer and its key take more than the " + text(maxBytes) + " that all stale values have, so"
                        + " it was not kept in memory.",
                "Return only the data that callers need, or raise " + MEMORY_PROPERTY + ".");
    }

    void streamNotKept() {
        once(
                "stale-value-too-large",
                () -> "A stream had more than " + UnkeptStream.MAX_ITEMS + " items, more than "
                        + text(StaleStore.MAX_BYTES)
                        + " or than the heap had room for, or an item that must be closed, so it was not kept.",
                "Return the data in pages, or take @ServeStale off the method.");
    }

    void sizeUnknown(Class<?> type) {
        once(
                "stale-size-unknown",
                () -> "An answer holds a " + type.getName()
                        + ", whose size cannot be read. While the heap is over half full, the garbage collector may"
                        + " take this method's stale values.",
                "Return text, bytes or classes of your own, and copy a view such as subList with List.copyOf.");
    }

    void valueOfOneRequest(Class<?> type) {
        once(
                "stale-value-not-reusable",
                () -> "An answer is or holds a " + type.getName() + ", which only one caller can use, so it was not"
                        + " stored.",
                "Read the data inside the method, and return that.");
    }

    void valueChanged() {
        once(
                "stale-value-changed",
                () ->
                        "An answer was changed after it was stored. Later callers are served it as changed, and it may take"
                                + " more memory than was counted.",
                "Return immutable values, such as records, or let callers change a copy.");
    }

    void keyOfOneRequest(Class<?> type) {
        once(
                "stale-key-unusable",
                () -> "Its stale key holds a " + type.getName()
                        + ", which belongs to one request, so nothing was stored or" + " served.",
                NAME_THE_KEY);
    }

    void keyFailed(RuntimeException failure) {
        once(
                "stale-key-unusable",
                () -> "A hashCode method in its stale key threw "
                        + failure.getClass().getName() + ", so nothing was stored" + " or served.",
                NAME_THE_KEY);
    }

    void keyChanged() {
        once(
                "stale-key-changed",
                () -> "An argument or the partition was changed during or after the call, so its stale value may not be"
                        + " found again.",
                NAME_THE_KEY);
    }

    private void once(String code, Supplier<String> problem, String fix) {
        if (!reported.contains(code) && reported.add(code)) {
            reporter.report(code, problem.get(), fix);
        }
    }

    private static String text(long bytes) {
        return bytes >= 1 << 20 ? (bytes >> 20) + " MB" : bytes + " bytes";
    }
}
