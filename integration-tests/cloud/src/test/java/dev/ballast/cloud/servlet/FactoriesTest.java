package dev.ballast.cloud.servlet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.springframework.test.web.client.ExpectedCount.times;
import static org.springframework.test.web.client.match.MockRestRequestMatchers.requestTo;
import static org.springframework.test.web.client.response.MockRestResponseCreators.withServiceUnavailable;

import dev.ballast.resilience.Ballast;
import dev.ballast.resilience.CallRejectedException;
import dev.ballast.resilience.TimeLimitException;
import dev.ballast.resilience.cloud.BallastCircuitBreakerFactory;
import dev.ballast.resilience.cloud.BreakerConfig;
import dev.ballast.resilience.cloud.ReactiveBallastCircuitBreakerFactory;
import dev.ballast.resilience.cloud.internal.CloudBreakersAutoConfiguration;
import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.ledger.observation.Finding;
import dev.ballast.resilience.internal.pipeline.DependencyState;
import dev.ballast.resilience.spring.internal.client.HttpClientsAutoConfiguration;
import dev.ballast.resilience.spring.internal.config.OutcomesAutoConfiguration;
import dev.ballast.resilience.spring.internal.config.engine.EngineAutoConfiguration;
import dev.ballast.resilience.spring.internal.data.DatabaseAutoConfiguration;
import dev.ballast.resilience.spring.internal.method.MethodAutoConfiguration;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.cloud.client.circuitbreaker.CircuitBreaker;
import org.springframework.cloud.client.circuitbreaker.CircuitBreakerFactory;
import org.springframework.cloud.client.circuitbreaker.ConfigBuilder;
import org.springframework.cloud.client.circuitbreaker.Customizer;
import org.springframework.cloud.client.circuitbreaker.NoFallbackAvailableException;
import org.springframework.cloud.client.circuitbreaker.ReactiveCircuitBreaker;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.http.ResponseEntity;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.embedded.EmbeddedDatabase;
import org.springframework.jdbc.datasource.embedded.EmbeddedDatabaseBuilder;
import org.springframework.jdbc.datasource.embedded.EmbeddedDatabaseType;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.test.web.client.MockRestServiceServer;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.web.client.RestClient;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The two factories, as code uses them. */
class FactoriesTest {

    private final ApplicationContextRunner application = new ApplicationContextRunner()
            .withConfiguration(AutoConfigurations.of(
                    EngineAutoConfiguration.class,
                    OutcomesAutoConfiguration.class,
                    MethodAutoConfiguration.class,
                    HttpClientsAutoConfiguration.class,
                    CloudBreakersAutoConfiguration.class));

    @Test
    void everyExceptionReachesTheFallbackButNoErrorAndNoResult() {
        application.run(context -> {
            CircuitBreaker breaker = blocking(context, "search");
            RuntimeException mistake = new IllegalArgumentException("No such field");
            ResponseEntity<?> refusal = ResponseEntity.status(503).build();

            assertThat(breaker.<Object>run(() -> throwing(mistake), failure -> failure))
                    .isSameAs(mistake);
            assertThat(breaker.<Object>run(() -> refusal, failure -> failure)).isSameAs(refusal);
            assertThat(breaker.<Object>run(() -> null, failure -> failure)).isNull();
            assertThatThrownBy(() -> breaker.run(() -> throwing(new StackOverflowError()), failure -> "Hidden"))
                    .isInstanceOf(StackOverflowError.class);
            assertThat(context.getBean(Ballast.class).activeDegradations()).containsExactly("search");
        });
    }

    @Test
    void theManualsServiceAnswersWithItsFallback() {
        RestClient.Builder builder = RestClient.builder();
        MockRestServiceServer reviews = MockRestServiceServer.bindTo(builder).build();
        reviews.expect(times(3), requestTo("/reviews/A-1")).andRespond(withServiceUnavailable());
        application
                .withBean(RestClient.Builder.class, () -> builder)
                .withBean(ReviewsService.class)
                .withPropertyValues(
                        "reviews.url=",
                        "resilience.defaults.time-limit.attempt=2s",
                        "resilience.dependencies.reviews.policies=time-limit,retry,breaker")
                .run(context -> {
                    assertThat(context.getBean(ReviewsService.class).summaryOf("A-1"))
                            .isEqualTo("No reviews");
                    assertThat(context.getBean(Ballast.class).activeDegradations())
                            .containsExactly("reviews");
                    reviews.verify();
                });
    }

    @Test
    void theAttemptsOfABreakerAreTimed() {
        application.run(context -> {
            blocking(context, "search").run(() -> "found");

            Engine engine = context.getBean(Engine.class);
            long now = engine.platform().clock().nanoTime();
            assertThat(engine.dependency("search")
                            .counters()
                            .times()
                            .recent(now)
                            .samples())
                    .isOne();
        });
    }

    @ParameterizedTest
    @CsvSource({"critical", "optional"})
    void whatAFallbackThrowsReachesTheCallerAndIsNoDegradation(String criticality) {
        application
                .withPropertyValues("resilience.dependencies.search.criticality=" + criticality)
                .run(context -> {
                    RuntimeException own = new IllegalStateException("Search is down");

                    assertThatThrownBy(() -> blocking(context, "search")
                                    .run(() -> throwing(refused()), failure -> throwing(own)))
                            .isSameAs(own);
                    assertThatThrownBy(reactive(context, "search")
                                    .run(Mono.error(refused()), failure -> Mono.error(own))::block)
                            .isSameAs(own);
                    assertThatThrownBy(reactive(context, "search").run(Flux.error(refused()))::blockLast)
                            .isInstanceOf(NoFallbackAvailableException.class);
                    assertThatThrownBy(reactive(context, "search").run(Mono.error(own), null)::block)
                            .isSameAs(own);
                    assertThat(context.getBean(Ballast.class).activeDegradations())
                            .isEmpty();
                });
    }

    @Test
    void aBlockingTimeLimitReturnsWhileWorkThatIgnoresInterruptsStillRuns() {
        application
                .withPropertyValues("resilience.defaults.time-limit.attempt=100ms")
                .run(context -> {
                    CompletableFuture<Object> never = new CompletableFuture<>();

                    assertThat(blocking(context, "search").run(never::join, failure -> failure))
                            .isInstanceOf(TimeLimitException.class);
                    assertThat(findings(context)).isEmpty();
                    never.complete("Late");
                });
    }

    @Test
    void workStaysOnItsThreadWithoutATimeLimitOrIfASettingSaysSo() {
        application
                .withPropertyValues(
                        "resilience.defaults.time-limit.isolate=false",
                        "resilience.dependencies.limited.time-limit.attempt=9s")
                .run(context -> {
                    assertThat(blocking(context, "limited").run(Thread::currentThread))
                            .isSameAs(Thread.currentThread());
                    assertThat(blocking(context, "other").run(Thread::currentThread))
                            .isSameAs(Thread.currentThread());
                });
    }

    @Test
    void observedPoliciesLeaveWorkOnItsThreadAndFailuresToTheFallback() {
        application
                .withPropertyValues(
                        "resilience.defaults.time-limit.attempt=9s",
                        "resilience.defaults.breaker.minimum-calls=1",
                        "resilience.defaults.observe=all")
                .run(context -> {
                    CircuitBreaker breaker = blocking(context, "search");

                    assertThat(breaker.<Object>run(() -> throwing(refused()), failure -> "Reduced"))
                            .isEqualTo("Reduced");
                    assertThat(breaker.run(Thread::currentThread)).isSameAs(Thread.currentThread());
                    assertThat(reactive(context, "search")
                                    .run(Mono.just("Found"))
                                    .block())
                            .isEqualTo("Found");
                    assertThat(context.getBean(Engine.class)
                                    .dependency("search")
                                    .observed()
                                    .count("breaker-open")
                                    .sum())
                            .isEqualTo(2);
                });
    }

    @Test
    void workStaysInItsCallersTransactionUnlessIsolationWasChosenWhichIsReported() {
        EmbeddedDatabase database = new EmbeddedDatabaseBuilder()
                .setType(EmbeddedDatabaseType.H2)
                .generateUniqueName(true)
                .build();
        JdbcTemplate jdbc = new JdbcTemplate(database);
        jdbc.execute("create table notes (author varchar(20))");
        application
                .withConfiguration(AutoConfigurations.of(DatabaseAutoConfiguration.class))
                .withPropertyValues(
                        "resilience.defaults.time-limit.attempt=20s",
                        "resilience.dependencies.chosen.time-limit.isolate=true",
                        "resilience.dependencies.hedged.policies=hedge")
                .run(context -> {
                    assertThat(blocking(context, "usual").run(Thread::currentThread))
                            .isNotSameAs(Thread.currentThread());
                    blocking(context, "chosen").run(() -> "Outside");
                    assertThat(findings(context)).isEmpty();

                    new TransactionTemplate(new JdbcTransactionManager(database)).executeWithoutResult(transaction -> {
                        for (String id : List.of("usual", "chosen", "hedged")) {
                            blocking(context, id).run(() -> jdbc.update("insert into notes values (?)", id));
                        }
                        assertThat(blocking(context, "usual").run(Ballast::timeLeft))
                                .isPresent();
                        transaction.setRollbackOnly();
                    });

                    assertThat(jdbc.queryForList("select author from notes", String.class))
                            .containsExactly("chosen");
                    assertThat(context.getBean(Engine.class).findings().all())
                            .extracting(finding -> finding.code() + " " + finding.dependency())
                            .containsExactly("leaves-transaction chosen");
                });
        database.shutdown();
    }

    @Test
    void bothFactoriesShareTheBreakerOfAnId() {
        application
                .withPropertyValues("resilience.dependencies.get-owner.breaker.window-calls=2")
                .run(context -> {
                    assertThat(findings(context)).isEmpty();
                    IntStream.range(0, 2)
                            .forEach(i -> blocking(context, "getOwner").run(() -> throwing(refused()), failure -> ""));

                    assertThat(reactive(context, "getOwner")
                                    .<Object>run(Mono.just("Called"), Mono::just)
                                    .block())
                            .isInstanceOfSatisfying(
                                    CallRejectedException.class,
                                    rejection ->
                                            assertThat(rejection.dependency()).isEqualTo("getOwner"));
                    assertThat(blocking(context, "getOwner")).isSameAs(blocking(context, "getOwner"));
                });
    }

    @Test
    void aStreamIsRetriedOnlyBeforeItsFirstItemButItsFallbackMayFollowItems() {
        application
                .withPropertyValues(
                        "resilience.dependencies.feed.policies=retry", "resilience.defaults.retry.base-delay=0ms")
                .run(context -> {
                    AtomicInteger attempts = new AtomicInteger();
                    Flux<String> feed = Flux.defer(
                                    () -> attempts.incrementAndGet() == 1 ? Flux.<String>empty() : Flux.just("a"))
                            .concatWith(Flux.error(FactoriesTest::refused));

                    assertThat(reactive(context, "feed")
                                    .run(feed, failure -> Flux.just("end"))
                                    .toIterable())
                            .containsExactly("a", "end");
                    assertThat(attempts).hasValue(2);
                });
    }

    @Test
    void customizersConfigureBreakersAndPropertiesWin() {
        application
                .withUserConfiguration(Breakers.class)
                .withPropertyValues("resilience.dependencies.tuned.time-limit.attempt=50ms")
                .run(context -> {
                    AtomicInteger attempts = new AtomicInteger();
                    blocking(context, "reviews")
                            .run(
                                    () -> attempts.incrementAndGet()
                                            + throwing(refused()).toString(),
                                    failure -> "");

                    assertThat(attempts).hasValue(2);
                    assertThat(reactive(context, "tuned")
                                    .run(Mono.never(), Mono::just)
                                    .block())
                            .isInstanceOfSatisfying(
                                    TimeLimitException.class,
                                    timeout -> assertThat(timeout.limit()).isLessThanOrEqualTo(Duration.ofMillis(50)));
                    assertThat(blocking(context, "any").run(Ballast::timeLeft).orElseThrow())
                            .isBetween(Duration.ofSeconds(5), Duration.ofSeconds(10));
                    assertThatThrownBy(() -> context.getBean(BallastCircuitBreakerFactory.class)
                                    .configure(breaker -> {}, "reviews"))
                            .hasMessageContaining("'reviews' is already in use");
                });
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "dependencies.late.policies=time-limit | resilience.dependencies.late.time-limit.attempt",
                "dependencies.late.policies=rate-limit | resilience.dependencies.late.rate-limit.permits",
                "dependencies.late.time-limit.total=1s | resilience.dependencies.late.time-limit.total",
                "dependencies.late.breaker.failure-rate=7 | resilience.dependencies.late.breaker.failure-rate",
                "defaults.policies=rate-limit | rate-limit.permits",
            })
    void aBadSettingOfAnIdThatNobodyHasUsedStopsTheStartUp(String property, String key) {
        String attempt = property.contains("total") ? "resilience.dependencies.late.time-limit.attempt=2s" : "unused=";
        application
                .withPropertyValues("resilience." + property, attempt)
                .run(context -> assertThat(context).getFailure().hasMessageContaining(key));
    }

    @Test
    void aBadOptionInACustomizerStopsTheStartUp() {
        application
                .withUserConfiguration(BadBreakers.class)
                .run(context -> assertThat(context).getFailure().hasMessageContaining("breaker.failure-rate = 50"));
    }

    @Test
    void settingsThatNothingReadsAreReported() {
        application
                .withPropertyValues(
                        "resilience.dependencies.late.breaker.open-four=3s",
                        "resilience.dependencies.plain.retry.max-attempts=5",
                        "resilience4j.timelimiter.instances.plain.timeoutDuration=2s")
                .run(context -> {
                    blocking(context, "plain");

                    assertThat(findings(context))
                            .containsExactlyInAnyOrder(
                                    "unknown-property", "resilience4j-properties", "setting-ignored");
                    assertThat(context.getBean(Engine.class).findings().all())
                            .extracting(Finding::fix)
                            .anyMatch(fix -> fix.contains("resilience.dependencies.plain.policies"));
                });
    }

    @Test
    void idsAreBoundedAndThoseBeyondShareNoBreaker() {
        application
                .withPropertyValues(
                        "resilience.defaults.breaker.window-calls=1", "resilience.dependencies.named.owner=us")
                .run(context -> {
                    for (int i = 0; i < 1200; i++) {
                        assertThat(blocking(context, "user-" + i)
                                        .<Object>run(() -> throwing(refused()), failure -> failure))
                                .isInstanceOf(UncheckedIOException.class);
                    }
                    blocking(context, "named");

                    assertThat(context.getBean(Engine.class).dependencies())
                            .extracting(DependencyState::name)
                            .hasSize(502)
                            .contains("other-breakers", "named");
                    assertThat(findings(context)).contains("too-many-breakers");
                });
    }

    @Test
    void switchedOffItRunsTheWorkAndTheFallbackAndNothingElse() {
        application
                .withPropertyValues("resilience.enabled=false", "resilience.defaults.breaker.window-calls=1")
                .run(context -> {
                    assertThat(blocking(context, "search").<String>run(() -> throwing(refused()), failure -> "Spare"))
                            .isEqualTo("Spare");
                    assertThat(reactive(context, "search")
                                    .run(Mono.error(refused()), failure -> Mono.just("Spare"))
                                    .block())
                            .isEqualTo("Spare");
                    assertThat(blocking(context, "search").run(() -> "Called")).isEqualTo("Called");
                    assertThat(context.getBean(Engine.class).dependencies()).isEmpty();
                });
    }

    @Test
    void theApplicationsOwnFactoryWins() {
        application.withBean(OwnFactory.class).run(context -> {
            assertThat(context).getBean(CircuitBreakerFactory.class).isInstanceOf(OwnFactory.class);
            assertThat(context).hasSingleBean(ReactiveBallastCircuitBreakerFactory.class);
        });
    }

    @Test
    void itStartsWithoutReactor() {
        application
                .withClassLoader(new FilteredClassLoader("reactor"))
                .run(context -> assertThat(context)
                        .hasSingleBean(BallastCircuitBreakerFactory.class)
                        .doesNotHaveBean(ReactiveBallastCircuitBreakerFactory.class));
    }

    private static CircuitBreaker blocking(ApplicationContext context, String id) {
        return context.getBean(BallastCircuitBreakerFactory.class).create(id);
    }

    private static ReactiveCircuitBreaker reactive(ApplicationContext context, String id) {
        return context.getBean(ReactiveBallastCircuitBreakerFactory.class).create(id);
    }

    private static List<String> findings(ApplicationContext context) {
        return context.getBean(Engine.class).findings().all().stream()
                .map(Finding::code)
                .toList();
    }

    private static RuntimeException refused() {
        return new UncheckedIOException(new java.net.ConnectException("Refused"));
    }

    private static <T, X extends Throwable> T throwing(X failure) throws X {
        throw failure;
    }

    static class Breakers {
        // snippet: customizer
        @Bean
        Customizer<ReactiveBallastCircuitBreakerFactory> breakers() {
            return factory -> {
                factory.configureDefault(id -> BreakerConfig.builder()
                        .timeLimit(limit -> limit.attempt(Duration.ofSeconds(10)))
                        .build());
                factory.configure(breaker -> breaker.retry(retry -> retry.maxAttempts(2)), "reviews");
            };
        }
        // end snippet
    }

    static class BadBreakers {
        @Bean
        Customizer<BallastCircuitBreakerFactory> breakers() {
            return factory -> factory.configureDefault(id -> BreakerConfig.builder()
                    .circuitBreaker(breaker -> breaker.failureRate(50))
                    .build());
        }
    }

    static class OwnFactory extends CircuitBreakerFactory<String, ConfigBuilder<String>> {
        @Override
        public CircuitBreaker create(String id) {
            throw new UnsupportedOperationException();
        }

        @Override
        protected ConfigBuilder<String> configBuilder(String id) {
            return () -> id;
        }

        @Override
        public void configureDefault(Function<String, String> configuration) {}
    }
}
