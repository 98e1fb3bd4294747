package dev.ballast.resilience.spring.internal.actuate.drill;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ballast.resilience.internal.ledger.Episode;
import dev.ballast.resilience.internal.ledger.observation.Finding;
import dev.ballast.resilience.internal.pipeline.Pipeline;
import dev.ballast.resilience.internal.policy.breaker.BreakerPolicy;
import dev.ballast.resilience.internal.policy.fallback.FallbackPolicy;
import dev.ballast.resilience.internal.scope.RequestScope;
import dev.ballast.resilience.internal.scope.Scope;
import dev.ballast.resilience.spring.DrillEvent;
import dev.ballast.resilience.spring.internal.actuate.operations.Rig;
import dev.ballast.resilience.spring.internal.actuate.report.JsonFields;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

/** Drills that stop themselves, and what the endpoint tells of marked ones. */
@ExtendWith(OutputCaptureExtension.class)
class SafeDrillsTest {
    private final Rig rig = new Rig();
    private final Pipeline<Callable<Object>> prices = rig.method("prices", BreakerPolicy.BREAKER);
    private final Pipeline<Callable<Object>> reviews = rig.method("reviews", FallbackPolicy.DEGRADABLE);
    private final List<DrillEvent> events = new ArrayList<>();
    private final Drills drills = new Drills(rig.engine, events::add, Duration.ofHours(1));

    @BeforeEach
    void listen() {
        rig.engine.ledger().listen(drills);
    }

    @Test
    void aDrillEndsAtThatManyFailedResponsesAlsoIfItsBreakerFailsThem(CapturedOutput log) {
        start("prices", "false", "30");

        long failed = IntStream.range(0, 100).filter(i -> fails(prices, null)).count();

        assertThat(failed).isEqualTo(30);
        assertThat(prices.dependency().counters().rejections("breaker-open").sum())
                .isPositive();
        JsonNode list = Rig.json(drills.list());
        assertThat(list.get("active")).isEmpty();
        assertThat(list.at("/recent/0/ended").asText()).isEqualTo("stop-after");
        assertThat(list.at("/recent/0/failedResponses").asInt()).isEqualTo(30);
        assertThat(events).extracting(DrillEvent::active).containsExactly(true, false);
        assertThat(log).contains("stop-after=30 by=operator", "Drill ended: dependency=prices fault=error stop-after");
    }

    @Test
    void degradedResponsesAndFailuresThatNeverMetTheDependencyDoNotStopIt() {
        start("reviews", null, "1");

        assertThat(fails(reviews, null)).isFalse();
        respond(new RequestScope(null), true);

        assertThat(Rig.json(drills.list()).get("active")).hasSize(1);
    }

    @Test
    void aDrillCountsLabelsAndUndoesWhatItDoesToTheDependencyAroundIt() {
        Pipeline<Callable<Object>> page = rig.method("page", BreakerPolicy.BREAKER);
        Callable<Object> nested = () -> {
            if (Rig.call(prices, Rig.WELL) instanceof Exception failure) {
                throw failure;
            }
            return "page";
        };
        start("prices", null, "60");

        long failed =
                IntStream.range(0, 200).filter(i -> fails(page, null, nested)).count();

        assertThat(page.dependency().counters().rejections("breaker-open").sum())
                .isPositive();
        assertThat(failed).isEqualTo(60);
        assertThat(rig.engine.ledger().failing().active())
                .extracting(Episode::dependency, Episode::drill)
                .containsExactly(tuple("prices", true), tuple("page", true));
    }

    @ParameterizedTest
    @ValueSource(strings = {"true", "false"})
    void anyFailedResponseStopsADelayWhichMayHaveTakenItsConnection(String marked) {
        drills.start("reviews", new DrillRequest("latency", null, "8s", null, marked, "1"), "operator");

        respond(new RequestScope(null), true);

        assertThat(Rig.json(drills.list()).get("active")).isEmpty();
    }

    @Test
    void workThatOutlivesAMarkedResponseStaysMarkedWhileTheDrillLasts(CapturedOutput log) {
        RequestScope request = new RequestScope(null, rig.engine.markedDrills().markFor((String)
                start("prices", "true", null).get("token")));
        respond(request, false);
        List<Object> inner = new ArrayList<>();
        Runnable work = () -> Rig.call(reviews, () -> inner.add(Rig.call(prices, Rig.WELL)) && Rig.DOWN.call() != null);

        Scope.runIn(request, work);
        assertThat(rig.engine.ledger().active()).isEmpty();
        assertThat(rig.engine.ledger().responses().sinceStart().total()).isZero();
        assertThat(log).doesNotContain("Degradation started");
        drills.stop("prices", null, "operator");
        Scope.runIn(request, work);

        assertThat(inner).hasSize(2).endsWith("answer").first().isInstanceOf(UncheckedIOException.class);
    }

    @Test
    void aShedRequestStopsIt() {
        start("reviews", null, "1");
        RequestScope request = new RequestScope(null);
        request.markShed();

        respond(request, true);

        assertThat(Rig.json(drills.list()).get("active")).isEmpty();
    }

    @Test
    void withoutRequestsItCountsOutermostCalls() {
        start("prices", null, "2");

        assertThat(Stream.generate(() -> Rig.call(prices, Rig.WELL)).limit(5))
                .filteredOn("answer"::equals)
                .hasSize(3);
    }

    @Test
    void aMarkedDrillCountsItsOwnResponsesAndItsTokenDiesWithIt() {
        String token = (String) start("prices", "true", "2").get("token");
        respond(new RequestScope(null), true);

        assertThat(fails(reviews, token)).isFalse();
        assertThat(List.of(fails(prices, null), fails(prices, token), fails(prices, token), fails(prices, token)))
                .containsExactly(false, true, true, false);
        assertThat(Rig.json(drills.list()).at("/recent/0/responses").toString())
                .isEqualTo("{\"total\":3,\"complete\":1,\"degraded\":0,\"failed\":2}");
    }

    @Test
    void theTokenIsOnlyInTheReplyToTheStart(CapturedOutput log) {
        String token = (String) start("reviews", "TRUE", null).get("token");
        fails(reviews, token);

        assertThat(token).matches("[0-9a-f]{32}");
        assertThat(drills.list() + events.toString() + log)
                .doesNotContain(token)
                .contains("marked=true");
        assertThat(drills.lastExercised("reviews")).isEqualTo(rig.time.now());
        assertThat(start("reviews", null, null)).doesNotContainKey("token");
        assertThat(rig.engine.markedDrills().markFor(token)).isNull();
    }

    @Test
    void aMarkedDrillThatReplacesAnUnmarkedOneSparesTheOtherRequests() {
        start("prices", null, null);
        start("prices", "true", null);

        assertThat(fails(prices, null)).isFalse();
    }

    @Test
    void aMarkedDrillWarnsOfACacheThatMayKeepItsFallback() {
        assertThat(start("reviews", "true", null)).doesNotContainKey("warning");
        rig.engine.findings().report(new Finding(Finding.CACHES_FALLBACK, "reviews", "Pages.page()", "", ""));

        assertThat(start("reviews", "true", null).get("warning")).asString().contains("Pages.page()");
    }

    @Test
    void aStopWithAnIdEndsNoOtherDrill() {
        String first = (String) start("prices", null, null).get("id");
        String second = (String) start("prices", null, null).get("id");

        assertThat(drills.stop("prices", first, "operator")).containsEntry("stopped", false);
        assertThat(drills.stop("prices", second, "operator")).containsEntry("stopped", true);
        assertThat(Rig.json(drills.list()).findValuesAsText("ended")).containsExactly("stopped", "replaced");
    }

    @ParameterizedTest
    @CsvSource({"yes,,marked", "'',,marked", ",0,stopAfter", ",-1,stopAfter", ",2.5,stopAfter", ",99999999999,stopAfter"
    })
    void aValueThatCouldBeMisreadStartsNothing(String marked, String stopAfter, String field) {
        assertThatThrownBy(() -> start("prices", marked, stopAfter)).hasMessageStartingWith(field + " = ");
        assertThat(fails(prices, null)).isFalse();
    }

    private JsonFields start(String dependency, String marked, String stopAfter) {
        return drills.start(dependency, new DrillRequest("error", null, null, null, marked, stopAfter), "operator");
    }

    private boolean fails(Pipeline<Callable<Object>> method, String token) {
        return fails(method, token, Rig.WELL);
    }

    private boolean fails(Pipeline<Callable<Object>> method, String token, Callable<Object> work) {
        RequestScope request = new RequestScope(null, rig.engine.markedDrills().markFor(token));
        Scope before = Scope.swap(request);
        boolean failed = Rig.call(method, work) instanceof Throwable;
        Scope.swap(before);
        respond(request, failed);
        return failed;
    }

    private void respond(RequestScope request, boolean failed) {
        request.close();
        rig.engine.ledger().responded(request, failed, rig.time.nanoTime());
    }
}
