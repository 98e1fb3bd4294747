package dev.ballast.resilience.internal.ledger.route;

import dev.ballast.resilience.internal.ledger.slo.ResponseTotals;
import java.util.List;

/**
 * What has hurt a route in the last minute.
 *
 * @param reasons for which it was degraded
 * @param failedBy the dependencies that failed it
 * @param shed whether a request was shed
 * @param unblamed whether any other response failed, with no dependency to blame
 */
public record RouteTrouble(
        ResponseTotals responses, List<String> reasons, List<String> failedBy, boolean shed, boolean unblamed) {
    public boolean fails() {
        return shed || unblamed || !failedBy.isEmpty();
    }
}
