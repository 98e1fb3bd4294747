package dev.ballast.resilience.spring.internal.actuate.drill;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.ballast.resilience.ResilienceException;
import dev.ballast.resilience.UnknownOutcomeException;
import dev.ballast.resilience.annotation.Degradable;
import dev.ballast.resilience.annotation.ServeStale;
import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.ledger.observation.Finding;
import dev.ballast.resilience.internal.scope.RequestScope;
import dev.ballast.resilience.internal.scope.Scope;
import dev.ballast.resilience.spring.internal.actuate.event.EventsConfiguration;
import dev.ballast.resilience.spring.internal.actuate.report.DependencyProfile;
import dev.ballast.resilience.spring.internal.method.advice.Apps;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Shedding, drills and the criticality table agree on what is optional. */
class OptionalityTest {

    static class Answers {
        @Degradable(fallback = "reduced")
        public String get() {
            return "real";
        }

        String reduced(Throwable failure) {
            if (failure instanceof IllegalStateException bug) {
                throw bug;
            }
            return "reduced";
        }
    }

    static class Rethrows {
        @Degradable(fallback = "again")
        public String get() {
            return "real";
        }

        String again(RuntimeException failure) {
            throw failure;
        }
    }

    static class Translates {
        @Degradable(fallback = "other")
        public Mono<String> get() {
            return Mono.just("real");
        }

        Mono<String> other() {
            return Mono.error(new IllegalStateException("unavailable"));
        }
    }

    static class Narrow {
        @Degradable(fallback = "pending")
        public String get() {
            return "real";
        }

        String pending(UnknownOutcomeException failure) {
            return "pending";
        }
    }

    static class Excepts {
        @Degradable(except = ResilienceException.class)
        public Optional<String> get() {
            return Optional.of("real");
        }
    }

    /** Nothing but running its fallbacks shows what they do. */
    static class Undecided {
        static volatile Function<RuntimeException, String> fallback;

        @Degradable(fallback = "ask")
        public String blocking() {
            return "real";
        }

        @Degradable(fallback = "askLater")
        public CompletableFuture<String> future() {
            return CompletableFuture.completedFuture("real");
        }

        @Degradable(fallback = "askForItems")
        @ServeStale(ifError = "1h")
        public Flux<String> flux() {
            return Flux.just("real");
        }

        String ask(RuntimeException failure) {
            return fallback.apply(failure);
        }

        CompletableFuture<String> askLater(RuntimeException failure) {
            return CompletableFuture.completedFuture(failure).thenApply(fallback);
        }

        Flux<String> askForItems(RuntimeException failure) {
            return Flux.just(failure).map(fallback);
        }
    }

    private static ApplicationContextRunner app(Class<?>... beans) {
        return Apps.with(beans)
                .withUserConfiguration(EventsConfiguration.class, DrillsConfiguration.class)
                .withPropertyValues("spring.jmx.enabled=true", "management.endpoints.jmx.exposure.include=*");
    }

    private static <T> T underPressure(Supplier<T> request) {
        RequestScope scope = new RequestScope(null);
        scope.skipOptional();
        Scope before = Scope.swap(scope);
        try {
            return request.get();
        } finally {
            Scope.swap(before);
        }
    }

    private static DependencyProfile profile(ApplicationContext context, String name) {
        return DependencyProfile.of(context.getBean(Engine.class), name);
    }

    @Test
    void whatHasNoAnswerIsCalledAndCriticalAndCannotBeSwitchedOff() {
        app(Answers.class, Rethrows.class, Translates.class, Narrow.class, Excepts.class)
                .run(context -> {
                    assertThat(underPressure(() -> List.of(
                                    context.getBean(Answers.class).get(),
                                    context.getBean(Rethrows.class).get(),
                                    context.getBean(Translates.class).get().block(),
                                    context.getBean(Narrow.class).get(),
                                    context.getBean(Excepts.class).get().orElseThrow())))
                            .containsExactly("reduced", "real", "real", "real", "real");

                    Drills drills = context.getBean(Drills.class);
                    assertThat(profile(context, "answers").criticality()).isEqualTo("optional");
                    assertThat(drills.start(
                                    "answers", new DrillRequest("off", null, null, null, null, null), "operator"))
                            .isNotNull();
                    for (String name : List.of("rethrows", "translates", "narrow", "excepts")) {
                        DependencyProfile profile = profile(context, name);
                        assertThat(profile.criticality()).as(name).isEqualTo("critical");
                        assertThat(profile.state().counters().rejections("shed").sum())
                                .isZero();
                        assertThatThrownBy(() -> drills.start(
                                        name, new DrillRequest("off", null, null, null, null, null), "operator"))
                                .hasMessageContaining("cannot be switched off");
                    }
                });
    }

    @Test
    void aRefusalNamesTheSettingThatLetsAFallbackThrow() {
        app(Answers.class)
                .withPropertyValues("resilience.dependencies.answers.degradable.translates=true")
                .run(context -> assertThatThrownBy(() -> context.getBean(Drills.class)
                                .start("answers", new DrillRequest("off", null, null, null, null, null), "operator"))
                        .hasMessageContaining("Remove translates"));
    }

    @Test
    void declaringItOptionalStillStartsAndIsReported() {
        app(Rethrows.class, Answers.class)
                .withPropertyValues(
                        "resilience.dependencies.rethrows.criticality=optional",
                        "resilience.dependencies.answers.criticality=optional")
                .run(context -> {
                    assertThat(profile(context, "rethrows").optional()).isFalse();
                    assertThat(context.getBean(Engine.class).findings().all())
                            .extracting(Finding::code, Finding::dependency)
                            .containsExactly(tuple("not-optional", "rethrows"));
                });
    }

    @Test
    void whatIsDeclaredCriticalIsCalled() {
        app(Answers.class)
                .withPropertyValues("resilience.dependencies.answers.criticality=critical")
                .run(context -> assertThat(underPressure(context.getBean(Answers.class)::get))
                        .isEqualTo("real"));
    }

    private static List<String> callAll(ApplicationContext context) {
        Undecided bean = context.getBean(Undecided.class);
        return underPressure(
                () -> List.of(bean.blocking(), bean.future().join(), bean.flux().blockLast()));
    }

    @Test
    void aFallbackThatDeclinesGetsTheCallMadeAndIsNotAskedAgain() {
        AtomicInteger asked = new AtomicInteger();
        Undecided.fallback = failure -> {
            asked.incrementAndGet();
            throw new IllegalStateException(failure);
        };
        app(Undecided.class).run(context -> {
            assertThat(profile(context, "undecided").optional()).isTrue();

            assertThat(callAll(context)).containsOnly("real");
            assertThat(callAll(context)).containsOnly("real");

            assertThat(asked).hasValue(3);
            assertThat(profile(context, "undecided").withoutFallback()).hasSize(3);
        });
    }

    @Test
    void aFallbackThatBreaksGetsTheCallMadeAndIsAskedAgain() {
        Undecided.fallback = failure -> {
            throw new IllegalStateException("the cache is down");
        };
        app(Undecided.class).run(context -> {
            assertThat(callAll(context)).containsOnly("real");

            Undecided.fallback = failure -> "reduced";

            assertThat(underPressure(context.getBean(Undecided.class)::blocking))
                    .isEqualTo("reduced");
        });
    }
}
