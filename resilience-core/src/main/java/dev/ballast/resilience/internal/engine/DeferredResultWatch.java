package dev.ballast.resilience.internal.engine;

import dev.ballast.resilience.internal.pipeline.Pipeline;
import dev.ballast.resilience.internal.policy.ratelimit.RateLimitPolicy;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reports a blocking call that returns work which is still to run, such as a {@code Mono}. The policies see only that it
 * was created. This is for calls whose declared type does not tell.
 */
public final class DeferredResultWatch {

    private static final Set<String> DEFERRED = Set.of(
            "java.util.concurrent.Future",
            "java.util.concurrent.CompletionStage",
            "java.util.concurrent.Flow$Publisher",
            "org.reactivestreams.Publisher",
            "kotlinx.coroutines.Job",
            "kotlinx.coroutines.flow.Flow",
            "io.reactivex.rxjava3.core.ObservableSource",
            "io.reactivex.rxjava3.core.SingleSource",
            "io.reactivex.rxjava3.core.MaybeSource",
            "io.reactivex.rxjava3.core.CompletableSource",
            "io.smallrye.mutiny.Uni");

    private static final ClassValue<Boolean> IS_DEFERRED = new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
            return DEFERRED.contains(type.getName())
                    || Stream.concat(Stream.ofNullable(type.getSuperclass()), Stream.of(type.getInterfaces()))
                            .anyMatch(this::get);
        }
    };

    private final Pipeline<?> pipeline;
    private final String fix;

    // Neither is volatile: a thread that misses a write only looks at one more result.
    private @Nullable Class<?> firstPlain;
    private boolean watching;

    /** Whether the work behind a result of this type, and so its failure, comes after the method has returned. */
    public static boolean isDeferred(Class<?> type) {
        return IS_DEFERRED.get(type);
    }

    public DeferredResultWatch(Pipeline<?> pipeline, String fix) {
        this.pipeline = pipeline;
        this.fix = fix;
        // A rate limit needs no outcome.
        watching = !Set.of(RateLimitPolicy.RATE_LIMIT)
                .containsAll(pipeline.resolved().withAllEnforced().policies());
    }

    /** Returns the result. */
    public @Nullable Object returned(@Nullable Object result) {
        if (result != null && result.getClass() != firstPlain && watching) {
            judge(result.getClass());
        }
        return result;
    }

    private void judge(Class<?> type) {
        if (IS_DEFERRED.get(type)) {
            watching = false;
            pipeline.report(
                    "deferred-result",
                    "A blocking call returned a " + type.getName()
                            + ". Its work runs after the call has ended, so no policy sees it fail or hang.",
                    fix);
        } else if (firstPlain == null) {
            firstPlain = type;
        }
    }
}
