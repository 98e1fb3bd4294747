package dev.ballast.resilience.spring.internal.findings.route;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.resilience.Guard;
import dev.ballast.resilience.internal.ledger.observation.Finding;
import dev.ballast.resilience.internal.pipeline.Pipeline;
import dev.ballast.resilience.internal.policy.bulkhead.BulkheadPolicy;
import dev.ballast.resilience.internal.policy.fallback.FallbackPolicy;
import dev.ballast.resilience.internal.scope.DrillMark;
import dev.ballast.resilience.internal.scope.Route;
import dev.ballast.resilience.spring.internal.actuate.operations.Rig;
import java.net.ConnectException;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class OptionalDependencyCheckTest {

    private static final Route PRODUCT = Route.http("GET", "/products/{sku}");

    private final Rig rig = new Rig(Rig.SERVER);
    private final Pipeline<Callable<Object>> reviews = rig.method("reviews", FallbackPolicy.DEGRADABLE);

    @BeforeEach
    void listen() {
        rig.engine.ledger().listen(new OptionalDependencyCheck(rig.engine));
    }

    @Test
    void aMarkedDrillIsEnoughToFindIt() {
        rig.respond(PRODUCT, new DrillMark() {}, this::needReviews);

        assertThat(rig.engine.findings().all()).singleElement().satisfies(finding -> {
            assertThat(finding.code()).isEqualTo("optional-fails-route");
            assertThat(finding.dependency()).isEqualTo("reviews");
            assertThat(finding.place()).isEqualTo("GET /products/{sku}");
        });
    }

    @Test
    void aCriticalDependencyIsExpectedToFailItsRoute() {
        Pipeline<Callable<Object>> prices = rig.method("prices", BulkheadPolicy.BULKHEAD);

        rig.respond(PRODUCT, null, () -> prices.call(Rig.DOWN));

        assertThat(rig.engine.ledger().failing().active()).hasSize(1);
        assertThat(rig.engine.findings().all()).isEmpty();
    }

    @Test
    void aFallbackThatPassesTheFailureOnIsFound() {
        Guard<Object> offers = rig.engine
                .ballast()
                .guard("offers")
                .fallback(failure -> "none", options -> options.except(ConnectException.class))
                .build();

        rig.respond(PRODUCT, null, () -> offers.call(Rig.DOWN::call));

        assertThat(rig.engine.findings().all())
                .extracting(Finding::fix)
                .singleElement()
                .asString()
                .startsWith("Let its fallback answer");
    }

    @Test
    void oneDependencyLeavesRoomForOtherFindings() {
        for (int page = 0; page < 300; page++) {
            rig.respond(Route.http("GET", "/" + page), null, this::needReviews);
        }

        assertThat(rig.engine.findings().all()).hasSize(50);
    }

    private void needReviews() throws Throwable {
        assertThat(reviews.call(Rig.DOWN)).isNotEqualTo(Rig.FALLBACK);
    }
}
