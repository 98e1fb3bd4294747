package dev.ballast.resilience;

import org.jspecify.annotations.NullUnmarked;
import org.jspecify.annotations.Nullable;

/**
 * Tells Ballast what the application's own exceptions and results mean. It is asked after Ballast's exceptions and the
 * dependency's {@code ignore} list, and before the built-in rules. It must be quick and must not block. Any {@link
 * FailureKind} may be returned, and is then treated just as when Ballast chooses it.
 *
 * <p>A bean of this type serves every dependency, unless some name it as their {@code classifier}. It then serves only
 * those, before all other classifiers.
 */
@FunctionalInterface
public interface FailureClassifier {

    /**
     * Judges one link of a cause chain; the links are offered outermost first.
     *
     * @param failure the exception
     * @return its kind, or {@code null} to leave it to the other rules
     */
    @Nullable
    FailureKind classify(Throwable failure);

    /**
     * Judges a value that was returned normally.
     *
     * @param result the value. It may be {@code null} only for a classifier that a dependency names or a guard was given;
     *     an empty {@code Mono} counts as that.
     * @return its kind if it is a failure, or {@code null} to leave it to the other rules
     */
    @NullUnmarked // So that Kotlin may override it with either Any or Any?.
    default @Nullable FailureKind classifyResult(Object result) {
        return null;
    }
}
