package dev.ballast.resilience.test;

import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.pipeline.DependencyState;
import dev.ballast.resilience.internal.policy.breaker.BreakerPolicy;
import dev.ballast.resilience.internal.policy.breaker.KeyedBreakers;
import dev.ballast.resilience.internal.policy.drill.Drill;
import dev.ballast.resilience.internal.policy.drill.Drill.Fault;
import dev.ballast.resilience.spring.internal.config.engine.LateDependencies;
import dev.ballast.resilience.spring.internal.config.properties.ListedPolicies;
import dev.ballast.resilience.spring.internal.config.properties.RelaxedNames;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.assertj.core.api.AssertProvider;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/**
 * Breaks dependencies and moves time in a {@link BallastTest}. Autowire it, and pass it to AssertJ's {@code assertThat}
 * for {@link BallastAssert}.
 *
 * <p>A fault strikes each attempt just before the method, so every policy meets it as it would a real one. A dependency
 * has one fault at a time, until the end of the test. An unknown name is an {@link IllegalArgumentException}.
 */
public final class BallastKit implements AssertProvider<BallastAssert> {
    private static final Duration LONGEST = Duration.ofDays(3650);

    private final Engine engine;
    private final MovableClock clock;
    private final Journal journal;
    private final List<LateDependencies> late;
    private final ListedPolicies listed;

    BallastKit(Engine engine, MovableClock clock, List<LateDependencies> late, ListedPolicies listed) {
        this.listed = listed;
        this.late = late;
        this.engine = engine;
        this.clock = clock;
        this.journal = Journal.of(engine);
    }

    /**
     * Fails every attempt as a refused connection does: the failure is transient, and nothing was sent.
     *
     * @param dependency the dependency's name
     */
    public void fail(String dependency) {
        fail(dependency, BallastKit::refusedConnection);
    }

    /**
     * Fails every attempt with an exception of your choice, which is classified like any other.
     *
     * @param dependency the dependency's name
     * @param failure makes a new exception for each attempt; a checked one must be one that the method declares
     */
    public void fail(String dependency, Supplier<? extends Throwable> failure) {
        Objects.requireNonNull(failure, "failure");
        Drill.set(named(dependency), new Drill(Fault.ERROR, 1, 0, never(), failure::get));
    }

    /**
     * Fails the next attempts as {@link #fail(String)} does, and then lets the dependency answer again. Attempts that
     * overlap with the last of them may fail too.
     *
     * @param dependency the dependency's name
     * @param attempts how many, 1 or more
     */
    public void failNext(String dependency, int attempts) {
        if (attempts < 1) {
            throw new IllegalArgumentException("Cannot fail " + attempts + " attempts. Ask for 1 or more.");
        }
        AtomicInteger left = new AtomicInteger(attempts);
        fail(dependency, () -> {
            if (left.decrementAndGet() == 0) {
                recover(dependency);
            }
            return refusedConnection();
        });
    }

    /**
     * Holds up every attempt. This takes real time, until the delay or the method's time limit ends.
     *
     * @param dependency the dependency's name
     * @param delay how long each attempt waits before the method runs
     */
    public void delay(String dependency, Duration delay) {
        Drill.set(named(dependency), new Drill(Fault.LATENCY, 1, checked(delay).toNanos(), never(), null));
    }

    /**
     * Removes a fault. What it caused stays: an open breaker is still open.
     *
     * @param dependency the dependency's name
     */
    public void recover(String dependency) {
        Drill.set(named(dependency), null);
    }

    /**
     * Opens the breaker, as failures would. It lets probes through after its {@code open-for}, which {@link #advance}
     * brings about at once.
     *
     * @param dependency the name of a dependency that has a breaker
     */
    public void openBreaker(String dependency) {
        breakersOf(dependency).open(null);
    }

    /**
     * Opens the breaker of one key.
     *
     * @param dependency the name of a dependency that has a breaker for each key
     * @param key as the method's key expression gives it, or as it is passed to the guard
     */
    public void openBreaker(String dependency, Object key) {
        breakersOf(dependency).open(Objects.requireNonNull(key, "key"));
    }

    /**
     * Moves Ballast's clock ahead: stale values age, open breakers let probes through, budgets and rate limits refill.
     * Call it between calls, as it does not wake one that is waiting.
     *
     * @param time how far
     */
    public void advance(Duration time) {
        clock.advance(checked(time));
        // Timers do not follow this clock. A breaker that is asked for its state announces what has changed.
        engine.dependencies().stream()
                .filter(dependency -> dependency.uses(BreakerPolicy.BREAKER))
                .forEach(dependency -> BreakerPolicy.STATE.of(dependency).state());
    }

    /** Makes retries wait out their pauses, for the rest of this test. */
    public void keepPauses() {
        engine.skipPauses(false);
    }

    /** Starts afresh, as before each test: no faults, stale values or degradations, and every policy as new. */
    public void reset() {
        clock.restoreDate();
        engine.reset();
        for (DependencyState dependency : engine.dependencies()) {
            engine.pipelines(dependency.name())
                    .forEach(method -> method.optionality().reset());
        }
        journal.clear();
    }

    /**
     * Runs a request while all is well, and then once for each optional dependency, with that one failing. Each run
     * starts {@linkplain #reset() afresh}, so no stale value covers for a fallback.
     *
     * <p>A dependency is optional as in the criticality table: each of its methods has a fallback that answers a
     * rejected call, and its {@code criticality} is not {@code critical}.
     *
     * @param request makes the request, and throws unless the answer is good enough
     * @return the optional dependencies that the request called, by name
     * @throws AssertionError naming each dependency that the request cannot do without, or if it called none of them
     */
    public List<String> verifySurvivesEachOptionalFailure(ThrowingCallable request) {
        return new SurvivalCheck(this, engine, journal).run(request);
    }

    /**
     * Verifies that a route has no critical dependency but those listed. It runs a request while all is well, and then
     * once for each other dependency that the request called, optional or not, with that one failing. Each run starts
     * {@linkplain #reset() afresh}. A dependency is critical if the route then fails, or the request throws.
     *
     * @param route the method and the pattern, such as {@code GET /products/{sku}}
     * @param critical the dependencies that the route may need; the request must call each
     * @param request asks for the route, through MockMvc, WebTestClient or a port, and may assert more about the answer
     * @return the dependencies that the route did without, by name
     * @throws AssertionError naming each other dependency that the route needs, or if the request did not reach the
     *     route or called no dependency
     */
    public List<String> verifyRouteNeedsOnly(String route, Collection<String> critical, ThrowingCallable request) {
        Objects.requireNonNull(route, "route");
        Objects.requireNonNull(request, "request");
        return new RouteCheck(this, engine, journal, route, request).run(new TreeSet<>(critical));
    }

    /** Use AssertJ's {@code assertThat(kit)}, which calls this. */
    @Override
    public BallastAssert assertThat() {
        return new BallastAssert(this, engine, journal);
    }

    void beginTest() {
        reset();
        engine.skipPauses(true);
    }

    void endTest() {
        engine.endDrills();
    }

    DependencyState named(String dependency) {
        if (engine.dependency(dependency) == null && mayComeLater(dependency)) {
            late.forEach(creator -> creator.expect(dependency));
        }
        DependencyState state = engine.dependency(dependency);
        if (state == null) {
            throw new IllegalArgumentException("There is no dependency '" + dependency + "' in this context, only "
                    + engine.dependencies().stream().map(DependencyState::name).toList()
                    + ". A bean that is mocked, lazy or outside the test's slice declares none.");
        }
        return state;
    }

    /** A fault under any other name would strike nothing, and the test would pass without having tried anything. */
    private boolean mayComeLater(String name) {
        boolean hasTargets = listed.all().stream()
                .filter(listing -> RelaxedNames.uniform(listing.dependency()).equals(RelaxedNames.uniform(name)))
                .anyMatch(ListedPolicies.Listing::hasTargets);
        return !hasTargets
                && engine.dependencies().stream().noneMatch(known -> RelaxedNames.isSlip(name, known.name()));
    }

    private KeyedBreakers breakersOf(String dependency) {
        DependencyState state = named(dependency);
        if (!state.uses(BreakerPolicy.BREAKER)) {
            throw new IllegalArgumentException(
                    "'" + dependency + "' has no breaker. Add @CircuitBreaker, or breaker to its policies.");
        }
        return BreakerPolicy.STATE.of(state);
    }

    private long never() {
        return clock.nanoTime() + Long.MAX_VALUE / 2;
    }

    private static Duration checked(Duration time) {
        if (time.isNegative() || time.compareTo(LONGEST) > 0) {
            throw new IllegalArgumentException(time + " is out of range. Use a duration from zero to ten years.");
        }
        return time;
    }

    static Throwable refusedConnection() {
        return new UncheckedIOException(new ConnectException("Injected by the test kit"));
    }
}
