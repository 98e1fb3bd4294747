package dev.ballast.resilience.suite;

import static dev.ballast.resilience.internal.policy.breaker.BreakerPolicy.BREAKER;
import static dev.ballast.resilience.internal.policy.bulkhead.BulkheadPolicy.BULKHEAD;
import static dev.ballast.resilience.internal.policy.retry.RetryPolicy.RETRY;
import static dev.ballast.resilience.internal.policy.timelimit.TimeLimitPolicy.ATTEMPT_LIMIT;
import static dev.ballast.resilience.internal.policy.timelimit.TimeLimitPolicy.TIME_LIMIT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.Assertions.tuple;

import dev.ballast.resilience.internal.ledger.DependencyHealth;
import dev.ballast.resilience.internal.ledger.Episode;
import dev.ballast.resilience.internal.ledger.Ledger;
import dev.ballast.resilience.internal.ledger.observation.CallOutcome;
import dev.ballast.resilience.internal.ledger.route.RouteCounts;
import dev.ballast.resilience.internal.policy.stale.StalePolicy;
import dev.ballast.resilience.internal.scope.Deadline;
import dev.ballast.resilience.internal.scope.RequestScope;
import dev.ballast.resilience.internal.scope.Route;
import dev.ballast.resilience.internal.settings.DependencySettings;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Which dependency a failed response is laid to, and what the ledger then says of each. */
public interface BlameBehaviour extends Rigged {

    @Test
    default void theCriticalCallIsBlamedAndTheOptionalOneBesideItIsNeitherBlamedNorProved() {
        Scripted reviews = method(BULKHEAD).degradable().will(Step.down());
        Scripted prices = method(RETRY).of("prices").will(Step.ok("9"), Step.down());

        respond(false, reviews, reviews, prices);
        respond(true, reviews, prices);

        assertThat(route().failedBy()).containsOnly(entry("prices", 1L));
        assertThat(route().byReason()).containsOnly(entry("reviews", 1L));
        assertThat(uses()).containsExactly("prices 2 0 1", "reviews 3 1 0");
        assertThat(ledger().failing().active())
                .extracting(Episode::dependency, Episode::cause, Episode::count, Episode::routes)
                .containsExactly(tuple("prices", "error", 1L, List.of("GET /page")));
        assertThat(ledger().active()).flatExtracting(Episode::routes).containsExactly("GET /page");
    }

    @Test
    default void aCallThatPassesOnTheFailureOfOneInsideItIsNotBlamed() {
        Scripted inner = method(BULKHEAD).will(Step.down());
        Scripted outer = method(BULKHEAD).of("page").will(Step.doing(inner::nested));

        respond(true, outer);

        assertThat(route().failedBy()).containsOnly(entry("reviews", 1L));
    }

    @Test
    default void aFailureThatACallAroundItHasCoveredIsNotBlamedForALaterOne() {
        Scripted inner = method(BULKHEAD).will(Step.down());
        Scripted outer = method(BULKHEAD).of("page").degradable().will(Step.doing(inner::nested));

        respond(false, outer);
        respond(true, outer);

        assertThat(route().failedBy()).isEmpty();
        assertThat(uses()).containsExactly("page 2 1 0", "reviews 2 1 0");
    }

    @Test
    default void aDegradationKeepsTheInnerCallThatFailedUntilItHasAFailureOfItsOwn() {
        Scripted inner = method(BULKHEAD).will(Step.down());
        Scripted outer = method(BREAKER).of("page").degradable().will(Step.doing(inner::nested));

        IntStream.range(0, 30).forEach(i -> respond(false, outer));
        assertThat(ledger().active())
                .extracting(Episode::cause, Episode::origin)
                .containsExactly(tuple("breaker-open", "reviews"));

        rig().pass(3_600_000);
        respond(false, inner, outer.will(Step.down()));
        assertThat(ledger().active())
                .extracting(Episode::cause, Episode::origin)
                .containsExactly(tuple("error", null));
    }

    @Test
    default void aFallbackThatTheRouteNeverSurvivesIsBlamedUnlessTheRouteFailsAnyway() {
        Scripted reviews = method(BULKHEAD).degradable();
        respond(true, reviews.will(Step.down()));
        assertThat(route().failedBy()).containsOnly(entry("reviews", 1L));

        respond(true, reviews.will(Step.ok("fine")));
        respond(true, reviews.will(Step.down()));

        assertThat(route().failedBy()).containsOnly(entry("reviews", 1L));
        assertThat(route().failedByItselfLately(rig().time.nanoTime())).isTrue();
    }

    @Test
    default void theCallThatUsedUpTheDeadlineIsBlamedAndNotTheOneThatFoundItSpent() {
        Scripted reviews =
                method(TIME_LIMIT).millis(ATTEMPT_LIMIT, 490).degradable().will(Step.hang());
        Scripted prices = method(TIME_LIMIT)
                .millis(ATTEMPT_LIMIT, 5000)
                .of("prices")
                .will(Step.ok("9").after(50));

        respond(within(500), true, reviews, prices);

        assertThat(route().failedBy()).containsOnly(entry("reviews", 1L));
        assertThat(status("prices")).isEqualTo(DependencyHealth.Status.NO_CALLS);

        respond(within(500), true, prices.will(Step.hang()));

        assertThat(route().failedBy()).containsOnly(entry("reviews", 1L), entry("prices", 1L));
    }

    @Test
    default void notFoundIsAnAnswer() {
        Scripted catalog = method(BULKHEAD).will(Step.status(404));

        respond(false, catalog);
        respond(true, catalog);

        assertThat(uses()).containsExactly("reviews 2 0 0");
        assertThat(rig().counters().saidNo().sum()).isEqualTo(2);
        assertThat(rig().counters().calls(CallOutcome.FAILURE).sum()).isEqualTo(2);
        assertThat(status("reviews")).isEqualTo(DependencyHealth.Status.HEALTHY);
    }

    @Test
    default void aFailingDependencyStaysSoThroughSilenceAndRejectionsUntilItAnswers() {
        Scripted prices = method(BREAKER).will(Step.down());
        Instant began = rig().time.now();
        IntStream.range(0, 30).forEach(i -> respond(true, prices));
        rig().pass(3_600_000);

        assertThat(status("reviews")).isEqualTo(DependencyHealth.Status.FAILING);
        assertThat(ledger().failing().active())
                .extracting(Episode::cause, Episode::since, Episode::noCallsSince, Episode::count)
                .containsExactly(tuple("breaker-open", began, began, 30L));

        respond(false, prices.will(Step.ok("9")));
        assertThat(ledger().failing().active())
                .extracting(Episode::answeringSince)
                .containsExactly(began.plusSeconds(3600));
        rig().pass(5000);

        assertThat(ledger().failing().recent()).extracting(Episode::until).containsExactly(began.plusSeconds(3600));
        assertThat(status("reviews")).isEqualTo(DependencyHealth.Status.HEALTHY);
        rig().pass(5000);
        assertThat(status("reviews")).isEqualTo(DependencyHealth.Status.NO_CALLS);
    }

    @Test
    default void errorsThatHurtNoResponseShowByTheirShareAndABlockLeavesNone() {
        Scripted audit = method(BULKHEAD);
        respond(false, audit.will(Step.down()));
        rig().pass(60_000);
        assertThat(status("reviews")).isEqualTo(DependencyHealth.Status.ERRORS);

        audit.will(Step.down(), Step.ok("fine")).calls(10);
        assertThat(status("reviews")).isEqualTo(DependencyHealth.Status.ERRORS);
        audit.calls(20);
        assertThat(status("reviews")).isEqualTo(DependencyHealth.Status.HEALTHY);

        rig().override(DependencySettings.BLOCKED, true);
        audit.calls(20);
        rig().override(DependencySettings.BLOCKED, false);
        audit.call();
        assertThat(status("reviews")).isEqualTo(DependencyHealth.Status.HEALTHY);
    }

    @Test
    default void aFailureThatBecomesA404IsNotSurvived() {
        Scripted database = method(BULKHEAD).will(Step.fail(new NoSuchElementException()));
        RequestScope request = new RequestScope(null);
        request.markTurnedDown();

        respond(request, false, database);

        assertThat(uses()).containsExactly("reviews 1 0 0");
    }

    @Test
    default void aFallbackIsNotBlamedForAnotherCallsAnswerOrAClientsException() {
        Scripted reviews = method(BULKHEAD).degradable().will(Step.down());
        Scripted users = method(BULKHEAD).of("users").will(Step.status(404));
        RequestScope unprotected = new RequestScope(null);
        unprotected.handlerThrew(new UncheckedIOException(new ConnectException()));

        respond(unprotected, true, reviews);
        failWithTheLast(reviews, users);
        respond(true, reviews.will(Step.status(404)));

        assertThat(route().failedBy()).isEmpty();
    }

    @Test
    default void ofTwoFailuresThatNothingCoveredOnlyAnExceptionTellsTheCulprit() {
        Scripted audit = method(BULKHEAD).of("audit").will(Step.down());
        Scripted prices = method(BULKHEAD).of("prices").will(Step.down());

        respond(true, prices, audit);
        failWithTheLast(audit, prices);

        assertThat(route().failedBy()).containsOnly(entry("prices", 1L));
    }

    @Test
    default void aCallThatTripsOverTheFallbackOfOneInsideItIsNotBlamed() {
        Scripted inner = method(BULKHEAD).degradable().will(Step.down());
        Scripted outer =
                method(BULKHEAD).of("page").will(Step.doing(() -> new IllegalStateException("" + inner.nested())));

        failWithTheLast(outer);

        assertThat(route().failedBy()).containsOnly(entry("reviews", 1L));
        assertThat(ledger().active()).flatExtracting(Episode::routes).containsExactly("GET /page");
    }

    @Test
    default void aDenialThatFailsResponsesIsAnOutage() {
        Scripted prices = method(BULKHEAD).will(Step.status(401));

        failWithTheLast(prices);
        respond(false, prices);
        rig().pass(60_000);

        assertThat(ledger().failing().active())
                .extracting(Episode::cause, Episode::count)
                .containsExactly(tuple("refused", 1L));
    }

    @Test
    default void answersOfAnotherMethodEndAnOutageOnlyIfTheyGoOn() {
        Scripted broken = method(BULKHEAD).will(Step.down());
        Scripted other = method(BULKHEAD);
        respond(true, broken);

        respond(false, other);
        rig().pass(6000);
        assertThat(status("reviews")).isEqualTo(DependencyHealth.Status.FAILING);

        respond(false, other);
        assertThat(ledger().failing().active()).isEmpty();
    }

    @Test
    default void anOutageThatOnlyBackgroundRefreshesMeetShowsAsErrors() {
        Scripted cached = method(StalePolicy.STALE)
                .millis(StalePolicy.FRESH_FOR, 100)
                .millis(StalePolicy.WHILE_REVALIDATING, 60_000)
                .millis(StalePolicy.IF_ERROR, 60_000)
                .will(Step.ok("fresh"), Step.down());
        cached.call();
        rig().pass(1000);

        assertThat(cached.call().value()).isEqualTo("fresh");
        rig().pass(1);

        assertThat(status("reviews")).isEqualTo(DependencyHealth.Status.ERRORS);
    }

    @Test
    default void aCallThatHangsIsNotTakenForSilenceAndNeitherIsItsLateAnswer() {
        Scripted slow = method(BULKHEAD).will(Step.ok("quick"), Step.ok("slow").after(40_000));
        slow.call();
        rig().pass(1000);
        Instant began = rig().time.now();
        DependencyHealth health = ledger().health("reviews");
        CompletableFuture<List<Object>> meanwhile =
                rig().at(30_000, () -> Arrays.asList(status("reviews"), health.waitingSince(), health.noCallsSince()));

        slow.call();

        assertThat(meanwhile.join()).containsExactly(DependencyHealth.Status.WAITING, began, null);
        assertThat(status("reviews")).isEqualTo(DependencyHealth.Status.HEALTHY);
    }

    /** The exception of the last call leaves the handler. */
    private void failWithTheLast(Scripted... calls) {
        RequestScope request = new RequestScope(null);
        List<Outcome> outcomes =
                Stream.of(calls).map(method -> method.call("key", request)).toList();
        request.handlerThrew(outcomes.get(calls.length - 1).error());
        respond(request, true);
    }

    private RequestScope within(long millis) {
        return new RequestScope(Deadline.after(rig().time, Duration.ofMillis(millis), false));
    }

    private void respond(boolean failed, Scripted... calls) {
        respond(new RequestScope(null), failed, calls);
    }

    private void respond(RequestScope request, boolean failed, Scripted... calls) {
        request.routeTo(Route.http("GET", "/page"));
        Stream.of(calls).forEach(method -> method.call("key", request));
        request.close();
        ledger().responded(request, failed, rig().time.nanoTime());
    }

    private DependencyHealth.Status status(String dependency) {
        ledger().failing().active();
        return ledger().health(dependency).status(rig().time.nanoTime());
    }

    /** Each as {@code dependency calls survived failed}. */
    private List<String> uses() {
        List<String> uses = new ArrayList<>();
        route().dependencies()
                .forEach((name, use) -> uses.add(name + " " + use.calls() + " " + use.survived() + " " + use.failed()));
        return uses;
    }

    private RouteCounts route() {
        return ledger().routes().get(0);
    }

    private Ledger ledger() {
        return rig().engine.ledger();
    }
}
