package dev.ballast.resilience.internal.ledger;

import dev.ballast.resilience.internal.scope.FailedCall;
import dev.ballast.resilience.internal.scope.RequestScope;
import org.jspecify.annotations.Nullable;

/**
 * A response that has failed.
 *
 * @param request absent if an outermost call counts as the response
 * @param culprit the call whose failure failed it, if there is any
 */
public record FailedResponse(
        @Nullable RequestScope request, @Nullable FailedCall culprit) {}
