package dev.ballast.resilience.internal.pipeline.observe;

import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.resilience.TimeLimitException;
import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.ledger.observation.DependencyCounters;
import dev.ballast.resilience.internal.pipeline.CallTarget;
import dev.ballast.resilience.internal.pipeline.MethodDeclaration;
import dev.ballast.resilience.internal.pipeline.Pipeline;
import dev.ballast.resilience.internal.pipeline.Policy;
import dev.ballast.resilience.internal.policy.hedge.HedgePolicy;
import dev.ballast.resilience.internal.settings.Settings;
import dev.ballast.resilience.internal.time.Nanos;
import dev.ballast.resilience.internal.time.VirtualTime;
import dev.ballast.resilience.suite.Step;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;

/** Calls that arrive at random, 50 a second, in virtual time. Every attempt of a call takes that call's step. */
final class Traffic {

    private static final int CALLS = Integer.getInteger("calls", 500);
    private static final long SEED = Long.getLong("seed", 15);
    private static final Set<String> NO_REJECTIONS = Set.of("timeout", "retry", "hedge");

    /** What each caller got, and when. */
    final Map<Integer, String> outcomes = new TreeMap<>();

    private final VirtualTime time = new VirtualTime();
    private final Pipeline<Step> pipeline;
    private final ExecutorService callers = Executors.newCachedThreadPool();
    /** Released whenever a caller's thread blocks or ends. Time stands still until then, so runs are repeatable. */
    private final Semaphore paused = new Semaphore(0);

    private long timeouts;

    /** Runs all calls. Those that block must have no policy that waits or interrupts. */
    Traffic(Function<Random, Step> steps, Settings settings, boolean blocking, Policy... policies) {
        CallTarget<Step> target = blocking ? this::block : this::start;
        pipeline = Engine.builder(time.platform(SEED))
                .build()
                .pipeline(new MethodDeclaration<>("reviews", "of", "of", target)
                        .use(policies)
                        .declare(settings));
        Random random = new Random(SEED);
        long at = 0;
        for (int i = 0; i < CALLS; i++) {
            int call = i;
            Step step = steps.apply(random);
            at += (long) (-Math.log(1 - random.nextDouble()) * Nanos.SECOND / 50);
            time.schedule(at, blocking ? () -> callBlocking(call, step) : () -> callAsync(call, step));
        }
        time.advance(ofHours(1));
        callers.shutdown();
        assertThat(outcomes).hasSize(CALLS);
    }

    /** The action is one of those that are observed, or {@code rejections} for the sum of those. */
    long done(String action) {
        DependencyCounters counters = pipeline.dependency().counters();
        return switch (action) {
            case "timeout" -> timeouts;
            case "retry" -> counters.retries().sum();
            case "hedge" -> counters.named(HedgePolicy.HEDGES).sum();
            default -> sum(counters.allRejections(), action);
        };
    }

    long wouldHaveDone(String action) {
        return sum(pipeline.dependency().observed().counts(), action);
    }

    private static long sum(Map<String, LongAdder> counts, String action) {
        return counts.entrySet().stream()
                .filter(count -> action.equals("rejections")
                        ? !NO_REJECTIONS.contains(count.getKey())
                        : action.equals(count.getKey()))
                .mapToLong(count -> count.getValue().sum())
                .sum();
    }

    private void callAsync(int call, Step step) {
        pipeline.callAsync(step).whenComplete((value, error) -> ended(call, value, error));
    }

    private CompletableFuture<Object> start(Step step) {
        // A subclass is taken to stop when it is cancelled. A plain future keeps its permit while it runs on.
        CompletableFuture<Object> future = new CompletableFuture<>() {};
        time.schedule(step.takes().toNanos(), () -> {
            Object outcome = step.outcome().get();
            if (outcome instanceof Throwable failure) {
                future.completeExceptionally(failure);
            } else {
                future.complete(outcome);
            }
        });
        return future;
    }

    private void callBlocking(int call, Step step) {
        Runnable caller = () -> {
            try {
                ended(call, pipeline.call(step), null);
            } catch (Throwable thrown) {
                ended(call, null, thrown);
            }
            paused.release();
        };
        if (step.takes().isZero()) {
            caller.run();
        } else {
            callers.execute(caller);
        }
        paused.acquireUninterruptibly();
    }

    private Object block(Step step) throws Throwable {
        if (!step.takes().isZero()) {
            Semaphore due = new Semaphore(0);
            time.schedule(step.takes().toNanos(), () -> {
                due.release();
                paused.acquireUninterruptibly();
            });
            paused.release();
            due.acquire();
        }
        Object outcome = step.outcome().get();
        if (outcome instanceof Throwable failure) {
            throw failure;
        }
        return outcome;
    }

    private void ended(int call, Object value, Throwable error) {
        timeouts += error instanceof TimeLimitException ? 1 : 0;
        String seen = error == null ? value.toString() : error + Arrays.toString(error.getSuppressed());
        outcomes.put(call, seen + " at " + time.nanoTime());
    }
}
