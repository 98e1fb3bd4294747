package dev.ballast.resilience.internal.scope;

import org.jspecify.annotations.Nullable;

/**
 * A call that its dependency did not answer well, kept until the response is counted.
 *
 * @param cause a word from a fixed set: see {@code Failure#cause()}
 * @param error absent if the method returned a bad result
 * @param drill whether a drill was running on the dependency, or had reached it from a call inside
 */
public record FailedCall(
        CallScope call, String cause, @Nullable Throwable error, Cover cover, Nature nature, boolean drill) {

    /** What answered in its place. */
    public enum Cover {
        NONE,
        STALE_VALUE,
        FALLBACK
    }

    /** What it says of the dependency. */
    public enum Nature {
        FAULT,
        /** Nothing: the work before it had used up the time. */
        SHORT_OF_TIME,
        /** It is up, and has said no, as with a 404. */
        ANSWER,
        /** It is up, but has denied access. That is an outage if the service's own credentials have expired. */
        DENIAL
    }

    public boolean isFault() {
        return nature == Nature.FAULT;
    }

    public boolean shortOfTime() {
        return nature == Nature.SHORT_OF_TIME;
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
