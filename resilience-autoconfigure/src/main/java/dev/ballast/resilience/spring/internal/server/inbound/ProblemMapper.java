package dev.ballast.resilience.spring.internal.server.inbound;

import dev.ballast.resilience.ResilienceException;
import dev.ballast.resilience.internal.failure.CauseChain;
import org.jspecify.annotations.Nullable;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.web.ErrorResponse;
import org.springframework.web.bind.annotation.ResponseStatus;

/** Finds the response for an exception that no handler of the application took. */
public record ProblemMapper(boolean namesDependencies) {

    /** Null if the failure is not Ballast's, or if the application has wrapped it in one with a status of its own. */
    public @Nullable ProblemResponse of(Throwable failure) {
        for (Throwable link : CauseChain.chain(failure)) {
            if (link instanceof ResilienceException own) {
                return ProblemResponse.of(own, namesDependencies);
            }
            if ((link instanceof ErrorResponse && !(link instanceof SameStatus))
                    || AnnotatedElementUtils.hasAnnotation(link.getClass(), ResponseStatus.class)) {
                return null;
            }
        }
        return null;
    }

    /** Marks a wrapper that only tells other handlers the status which its cause gets here. */
    public interface SameStatus {}
}
