package dev.ballast.resilience.test;

import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.ledger.route.RouteCounts;
import dev.ballast.resilience.internal.ledger.slo.ResponseTotals;
import dev.ballast.resilience.internal.pipeline.DependencyState;
import dev.ballast.resilience.internal.scope.RequestScope;
import dev.ballast.resilience.internal.scope.Scope;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.assertj.core.api.Assertions;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.jspecify.annotations.Nullable;

/** Fails each dependency of a route in turn, and reports all those that it needs and should not. */
record RouteCheck(BallastKit kit, Engine engine, Journal journal, String route, ThrowingCallable request) {

    /** A client can have its answer before the server has counted it. */
    private static final Duration PATIENCE = Duration.ofSeconds(2);

    List<String> run(Set<String> critical) {
        try {
            SortedSet<String> others = calledWhileAllIsWell(critical);
            Set<String> ofTheRoute = counts().orElseThrow().dependencies().keySet();
            others.removeAll(critical);
            return failEach(others, ofTheRoute);
        } finally {
            kit.reset();
        }
    }

    /** On any thread, since one that has lost the request's scope can still fail it. */
    private SortedSet<String> calledWhileAllIsWell(Set<String> critical) {
        kit.reset();
        Throwable thrown = Assertions.catchThrowable(request);
        if (thrown != null) {
            throw new AssertionError("The request fails even while all is well: " + thrown, thrown);
        }
        if (!await(() -> totals().total() > 0)) {
            throw new AssertionError("The request got no response from " + route
                    + ", so nothing was proved. It reached "
                    + answeredRoutes().map(counts -> counts.route().name()).toList()
                    + ". Give the method and the pattern, such as GET /products/{sku}. With MockMvc, keep the"
                    + " application's filters, and finish an asynchronous request with asyncDispatch.");
        }
        if (totals().failed() > 0) {
            throw new AssertionError(route + " fails even while all is well.");
        }
        SortedSet<String> called = engine.dependencies().stream()
                .filter(dependency -> journal.attempts(dependency) > 0)
                .map(DependencyState::name)
                .collect(Collectors.toCollection(TreeSet::new));
        if (called.isEmpty()) {
            throw new AssertionError(route + " called no dependency, so nothing was proved. Check that the request gets"
                    + " past security to its handler, and that the beans which it calls are not mocked.");
        }
        List<String> unused =
                critical.stream().filter(name -> !called.contains(name)).toList();
        if (!unused.isEmpty()) {
            throw new AssertionError(route + " did not call " + unused + ", only " + called
                    + ". Make a request that calls them, or take them off the list.");
        }
        return called;
    }

    private List<String> failEach(Set<String> dependencies, Set<String> ofTheRoute) {
        StringBuilder needed = new StringBuilder();
        List<Throwable> causes = new ArrayList<>();
        List<String> survived = new ArrayList<>();
        for (String dependency : dependencies) {
            Throwable thrown = runWithout(dependency);
            if (thrown != null || totals().failed() > 0) {
                needed.append("\n  " + dependency + ": " + (thrown == null ? "the response failed" : thrown));
                Optional.ofNullable(thrown).ifPresent(causes::add);
            } else if (journal.attempts(kit.named(dependency)) > 0) {
                survived.add(dependency);
            } else if (ofTheRoute.contains(dependency)) {
                throw new AssertionError(route + " called " + dependency + " only the first time, so nothing was proved"
                        + " about it. Let the request clear any cache first.");
            }
        }
        if (!needed.isEmpty()) {
            AssertionError error = new AssertionError(
                    route + " has critical dependencies that are not on its list:" + needed
                            + "\nGive each a fallback that the handler copes with, or add it to the list if the route is meant to need it.");
            causes.forEach(error::addSuppressed);
            throw error;
        }
        return List.copyOf(survived);
    }

    /** Returns what the request threw, once the responses that met the fault have been counted. */
    private @Nullable Throwable runWithout(String dependency) {
        kit.reset();
        Set<RequestScope> struck = ConcurrentHashMap.newKeySet();
        kit.fail(dependency, () -> {
            Optional.ofNullable(Scope.current()).map(Scope::request).ifPresent(struck::add);
            return BallastKit.refusedConnection();
        });
        Throwable thrown = Assertions.catchThrowable(request);
        boolean counted = await(() -> struck.stream().allMatch(RequestScope::ended)
                && (thrown != null || totals().total() > 0)
                && engine.ledger().responses().sinceStart().total()
                                + engine.ledger().excusedCount()
                        >= struck.size());
        return counted || thrown != null ? thrown : new AssertionError("the route gave no response");
    }

    private ResponseTotals totals() {
        return counts().map(RouteCounts::totals).orElse(ResponseTotals.NONE);
    }

    private Optional<RouteCounts> counts() {
        return answeredRoutes()
                .filter(counts -> counts.route().name().equals(route))
                .findFirst();
    }

    private Stream<RouteCounts> answeredRoutes() {
        return engine.ledger().routes().stream()
                .filter(counts -> counts.totals().total() > 0);
    }

    private static boolean await(BooleanSupplier condition) {
        long start = System.nanoTime();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - start > PATIENCE.toNanos()
                    || Thread.currentThread().isInterrupted()) {
                return false;
            }
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(1));
        }
        return true;
    }
}
