package dev.ballast.resilience.internal.scope;

import org.jspecify.annotations.Nullable;

/**
 * A call that its dependency did not answer well, kept until the response is counted.
 *
 * @param cause a word from a fixed set: see {@code Failure#cause()}
 * @param error absent if the method returned a bad result
 * @param shortOfTime whether the work before it had used up the time, so that it says nothing of this dependency
 * @param drill whether a drill was running on the dependency
 */
public record FailedCall(
        CallScope call, String cause, @Nullable Throwable error, Cover cover, boolean shortOfTime, boolean drill) {

    /** What answered in its place. */
    public enum Cover {
        NONE,
        STALE_VALUE,
        FALLBACK
    }

    public String dependency() {
        return call.site().dependency();
    }

    /** Whether it was made inside another protected call, which then decided what became of it. */
    public boolean nested() {
        Scope parent = call.parent();
        return parent != null && parent.call() != null;
    }
}
