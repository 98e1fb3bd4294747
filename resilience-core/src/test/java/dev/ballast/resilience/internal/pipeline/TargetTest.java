package dev.ballast.resilience.internal.pipeline;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.ballast.resilience.Dimension;
import dev.ballast.resilience.Registration;
import dev.ballast.resilience.UnknownOutcomeException;
import dev.ballast.resilience.internal.engine.Policies;
import dev.ballast.resilience.internal.failure.Failure;
import dev.ballast.resilience.internal.failure.StopReason;
import dev.ballast.resilience.internal.ledger.Episode;
import dev.ballast.resilience.internal.ledger.observation.CallListener;
import dev.ballast.resilience.internal.policy.breaker.BreakerPolicy;
import dev.ballast.resilience.internal.policy.fallback.Fallback;
import dev.ballast.resilience.internal.policy.fallback.FallbackDeclaration;
import dev.ballast.resilience.internal.policy.hedge.HedgePolicy;
import dev.ballast.resilience.internal.policy.ratelimit.RateLimitPolicy;
import dev.ballast.resilience.internal.policy.retry.RetryPolicy;
import dev.ballast.resilience.internal.policy.stale.StalePolicy;
import dev.ballast.resilience.internal.scope.CallSite;
import dev.ballast.resilience.internal.scope.Degradation;
import dev.ballast.resilience.internal.settings.Settings;
import dev.ballast.resilience.suite.Drivers;
import dev.ballast.resilience.suite.Logs;
import dev.ballast.resilience.suite.Outcome;
import dev.ballast.resilience.suite.Rig;
import dev.ballast.resilience.suite.Scripted;
import dev.ballast.resilience.suite.Step;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a pipeline asks its target, and what it tells its listeners and its log. */
class TargetTest {

    private final Rig rig = new Rig(Drivers.BLOCKING);
    private final AtomicInteger attempts = new AtomicInteger();

    @Test
    void aOneShotInputIsNeitherRetriedNorHedgedNorReplaced() {
        Pipeline<Object> pipeline =
                rig.engine.pipeline(new MethodDeclaration<>("a", "m", "m", new CallTarget<Object>() {
                            @Override
                            public Object invoke(Object input) throws Exception {
                                attempts.incrementAndGet();
                                rig.pass(100);
                                throw new IOException();
                            }

                            @Override
                            public boolean repeatable(Object input) {
                                return false;
                            }

                            @Override
                            public boolean replaceable(Object input) {
                                return false;
                            }
                        })
                        .use(RetryPolicy.RETRY, HedgePolicy.HEDGE)
                        .declare(Settings.NONE.with(HedgePolicy.HEDGE_AFTER, ofMillis(1)))
                        .with(new FallbackDeclaration<>((input, failure) -> "reduced", Dimension.SPEED)));

        Throwable thrown = catchThrowable(() -> pipeline.call("stream"));

        assertThat(thrown.getSuppressed()[0]).hasMessageEndingWith("not-repeatable");
        assertThat(attempts).hasValue(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"stale", "breaker", "rate-limit"})
    void aKeyThatCannotBeComputedIsTheCallersMistake(String name) {
        Policy policy = Policies.named(name);
        Pipeline<Object> pipeline = rig.engine.pipeline(new MethodDeclaration<>(
                        "a", "m", "m", new CallTarget<Object>() {
                            @Override
                            public Object invoke(Object input) {
                                return attempts.incrementAndGet();
                            }

                            @Override
                            public Object[] staleKey(Object input) {
                                throw new ArithmeticException();
                            }

                            @Override
                            public boolean hasKeyFor(Policy asked) {
                                return true;
                            }

                            @Override
                            public Object key(Policy asked, Object input) {
                                throw new ArithmeticException();
                            }
                        })
                .use(policy)
                .declare(Settings.NONE.with(StalePolicy.IF_ERROR, ofHours(1)).with(RateLimitPolicy.PERMITS, 1))
                .with(new FallbackDeclaration<>((input, failure) -> "reduced", Dimension.SPEED)));

        assertThatThrownBy(() -> pipeline.call("x")).isInstanceOf(ArithmeticException.class);
        assertThatThrownBy(pipeline.callAsync("x")::join).hasCauseInstanceOf(ArithmeticException.class);
        assertThat(attempts).hasValue(0);
    }

    @Test
    void aFallbackChoosesItsFailures() throws Throwable {
        Pipeline<Throwable> pipeline = rig.engine.pipeline(new MethodDeclaration<Throwable>("a", "m", "m", failure -> {
                    throw failure;
                })
                .listedAs("orders")
                .with(new FallbackDeclaration<>(
                        new Fallback<>() {
                            @Override
                            public Object apply(Throwable input, Throwable failure) {
                                return "pending";
                            }

                            @Override
                            public boolean handles(Throwable failure) {
                                return failure instanceof UnknownOutcomeException;
                            }

                            @Override
                            public boolean handlesUnknownOutcome() {
                                return true;
                            }
                        },
                        Dimension.SPEED)));

        assertThat(pipeline.call(new UnknownOutcomeException("a", List.of(), new IOException())))
                .isEqualTo("pending");
        assertThatThrownBy(() -> pipeline.call(new IOException())).isInstanceOf(IOException.class);
        assertThat(pipeline.reason()).isEqualTo("orders");
        assertThat(rig.engine.ledger().active()).extracting(Episode::cause).containsExactly("unknown-result");
    }

    @Test
    void anUnrecognisedExceptionIsLoggedOnceWithTheRemedyAndWithoutItsMessage() {
        Step odd = Step.doing(() -> new IllegalStateException("secret"));
        try (Logs logs = new Logs(Pipeline.class.getName())) {
            rig.method(RetryPolicy.RETRY)
                    .degradable()
                    .will(odd, odd, Step.down(), Step.status(500))
                    .calls(5);
            rig.method(StalePolicy.STALE)
                    .millis(StalePolicy.IF_ERROR, 1000)
                    .will(Step.ok("good"), Step.down(), odd)
                    .calls(5);
            rig.method(RetryPolicy.RETRY)
                    .set(RetryPolicy.RETRY_EXCEPT, List.of(IllegalStateException.class))
                    .will(odd)
                    .call();
            rig.method()
                    .fallback(failure -> 1 / attempts.get())
                    .will(Step.down())
                    .calls(2);

            assertThat(logs.lines())
                    .noneMatch(line -> line.contains("secret"))
                    .satisfiesExactly(
                            line -> assertThat(line)
                                    .contains(
                                            "method1: java.lang.IllegalStateException", "@Retryable(on", "TargetTest"),
                            line -> assertThat(line).contains("@Degradable(except"),
                            line -> assertThat(line).contains("@Dependency(ignore"),
                            line -> assertThat(line).contains("ArithmeticException was thrown by the fallback"));
        }
    }

    @Test
    void listenersHearOfEverythingButAHealthyCallAndChangeNothing() {
        List<String> heard = new ArrayList<>();
        Registration listening = rig.engine.listeners().add(new CallListener() {
            @Override
            public void retrying(CallSite site, int attempt, long pauseNanos, Failure failure) {
                heard.add("attempt " + attempt);
            }

            @Override
            public void stopped(CallSite site, int made, StopReason reason) {
                heard.add(made + " " + reason.tag());
            }

            @Override
            public void degraded(Degradation degradation) {
                heard.add(degradation.cause());
                throw new IllegalStateException();
            }

            @Override
            public void breakerChanged(String dependency, String from, String to) {
                heard.add(from + ">" + to);
            }
        });
        Scripted method = rig.method(RetryPolicy.RETRY, BreakerPolicy.BREAKER)
                .set(BreakerPolicy.MINIMUM_CALLS, 4)
                .degradable()
                .will(Step.ok("fresh"), Step.down());

        assertThat(method.calls(2)).extracting(Outcome::value).containsExactly("fresh", "reduced");
        listening.close();
        method.call();

        assertThat(heard).containsExactly("attempt 2", "attempt 3", "closed>open", "3 max-attempts", "error");
    }
}
