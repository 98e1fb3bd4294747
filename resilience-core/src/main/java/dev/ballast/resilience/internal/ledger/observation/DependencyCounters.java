package dev.ballast.resilience.internal.ledger.observation;

import dev.ballast.resilience.internal.failure.StopReason;
import dev.ballast.resilience.internal.ledger.latency.AttemptTimes;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The running totals of one dependency. They only grow. Their names are constants of the policies, which bounds them. */
public final class DependencyCounters {

    private final LongAdder[] calls = adders(CallOutcome.values().length);
    private final LongAdder[] stops = adders(StopReason.values().length);
    private final Map<String, LongAdder> rejections = new ConcurrentHashMap<>();
    private final Map<String, LongAdder> named = new ConcurrentHashMap<>();
    private final LongAdder attempts = new LongAdder();
    private volatile boolean countsAttempts;
    private final LongAdder saidNo = new LongAdder();
    private final LongAdder retries = new LongAdder();
    private volatile @Nullable AttemptTimes times;

    public LongAdder calls(CallOutcome outcome) {
        return calls[outcome.ordinal()];
    }

    /** The calls that count as failures, though the dependency has answered them, as with a 404. */
    public LongAdder saidNo() {
        return saidNo;
    }

    public LongAdder stops(StopReason reason) {
        return stops[reason.ordinal()];
    }

    public LongAdder rejections(String reason) {
        LongAdder known = rejections.get(reason);
        return known == null ? rejections.computeIfAbsent(reason, unused -> new LongAdder()) : known;
    }

    public SortedMap<String, LongAdder> allRejections() {
        return new TreeMap<>(rejections);
    }

    /** A counter of one policy. The endpoint shows it under this name once it is above zero. */
    public LongAdder named(String name) {
        return named.computeIfAbsent(name, unused -> new LongAdder());
    }

    public SortedMap<String, LongAdder> allNamed() {
        return new TreeMap<>(named);
    }

    /** From now on, counts attempts: a cost on the healthy path that only tests want. */
    public void countAttempts() {
        countsAttempts = true;
    }

    public void attempted() {
        if (countsAttempts) {
            attempts.increment();
        }
    }

    /** Those that reached the method or a drill's fault since {@link #countAttempts()}. */
    public long attempts() {
        return attempts.sum();
    }

    /** Call it before the dependency's first method is built. */
    public void timeAttempts() {
        times = new AttemptTimes();
    }

    /** Null if attempts are not timed. */
    public @Nullable AttemptTimes times() {
        return times;
    }

    /** For tests. */
    public void forgetTimes() {
        AttemptTimes known = times;
        if (known != null) {
            known.reset();
        }
    }

    public LongAdder retries() {
        return retries;
    }

    private static LongAdder[] adders(int count) {
        return Stream.generate(LongAdder::new).limit(count).toArray(LongAdder[]::new);
    }
}
