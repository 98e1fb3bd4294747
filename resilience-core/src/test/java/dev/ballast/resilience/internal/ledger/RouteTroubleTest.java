package dev.ballast.resilience.internal.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.resilience.Dimension;
import dev.ballast.resilience.internal.ledger.route.RouteTrouble;
import dev.ballast.resilience.internal.ledger.slo.ResponseTotals;
import dev.ballast.resilience.internal.scope.Degradation;
import dev.ballast.resilience.internal.scope.RequestScope;
import dev.ballast.resilience.internal.time.Nanos;
import dev.ballast.resilience.internal.time.VirtualTime;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class RouteTroubleTest {
    private final Ledger ledger = new Ledger(new VirtualTime());
    private final long origin = ledger.clock().nanoTime();

    @Test
    void onlyTheLastMinuteCountsWithTheResponsesBeforeTheTroubleToo() {
        respond(0, true, request -> {});
        respond(0, false, degraded("ads"));
        respond(100, false, request -> {});
        assertThat(troubleAt(100)).isNull();

        respond(130, false, degraded("reviews"));
        respond(150, true, RequestScope::markShed);

        assertThat(troubleAt(159))
                .isEqualTo(new RouteTrouble(new ResponseTotals(1, 1, 1), List.of("reviews"), List.of(), true, false));
        assertThat(troubleAt(209))
                .isEqualTo(new RouteTrouble(new ResponseTotals(0, 0, 1), List.of(), List.of(), true, false));
        assertThat(troubleAt(220)).isNull();
    }

    @Test
    void aRouteAndTheInstanceHaveTheSameLastMinute() {
        for (long second = 7; second < 200; second++) {
            if (second < 100 && second % 3 == 1) {
                respond(second, true, request -> {});
            }
            RouteTrouble trouble = troubleAt(second);

            assertThat(trouble == null ? ResponseTotals.NONE : trouble.responses())
                    .isEqualTo(ledger.responses().lastMinute(origin + second * Nanos.SECOND));
            assertThat(trouble == null || trouble.unblamed()).isTrue();
        }
    }

    @Test
    void aFailureThatNoCallExplainsIsToldApartUntilAReset() {
        respond(0, true, request -> {});
        assertThat(troubleAt(1))
                .isEqualTo(new RouteTrouble(new ResponseTotals(0, 0, 1), List.of(), List.of(), false, true));

        ledger.reset();
        assertThat(troubleAt(1)).isNull();
    }

    private static Consumer<RequestScope> degraded(String reason) {
        return request -> request.recordDegradation(Degradation.noted(reason, Dimension.ACCURACY), false);
    }

    private void respond(long second, boolean failed, Consumer<RequestScope> handler) {
        RequestScope request = new RequestScope(null);
        handler.accept(request);
        ledger.responded(request, failed, origin + second * Nanos.SECOND);
    }

    private RouteTrouble troubleAt(long second) {
        return ledger.routes().get(0).trouble(origin + second * Nanos.SECOND);
    }
}
