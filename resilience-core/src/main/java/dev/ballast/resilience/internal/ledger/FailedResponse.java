package dev.ballast.resilience.internal.ledger;

import dev.ballast.resilience.internal.scope.FailedCall;
import dev.ballast.resilience.internal.scope.RequestScope;
import dev.ballast.resilience.internal.scope.Route;
import org.jspecify.annotations.Nullable;

/**
 * A response that has failed.
 *
 * @param request absent if an outermost call counts as the response
 * @param route where it is counted: the request's own, unless the table of routes is full
 * @param culprit the call whose failure failed it, if there is any
 */
public record FailedResponse(
        @Nullable RequestScope request,
        Route route,
        @Nullable FailedCall culprit) {}
