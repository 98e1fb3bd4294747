package dev.ballast.resilience.internal.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.resilience.internal.ledger.route.RouteTable;
import dev.ballast.resilience.internal.memory.Footprint;
import dev.ballast.resilience.internal.scope.Degradation;
import dev.ballast.resilience.internal.scope.RequestScope;
import dev.ballast.resilience.internal.scope.Route;
import dev.ballast.resilience.internal.time.VirtualTime;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DownstreamReasonsTest {
    private final VirtualTime time = new VirtualTime();
    private final Ledger ledger = new Ledger(time);

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            reviews                          | catalog/reviews
            ' ads , reviews,ads,, '          | catalog/ads;catalog/reviews
            stock/warehouse                  | catalog/stock/warehouse
            caf%C3%A9%20list,a+b             | catalog/café list;catalog/a+b
            100%                             | catalog/100_
            <b>x%0D%0AWARN%E2%80%AE"         | catalog/_b_x__WARN__
            //                               | catalog/other
            a/b/c/d                          | catalog/a/b/c/d
            a/b/c/d/e/cause                  | catalog/a/b/.../cause
            """)
    void aReasonBecomesAPathOfPlainText(String header, String expected) {
        assertThat(read("catalog", header)).containsExactly(expected.split(";"));
    }

    @Test
    void aHeaderThatNamesNothingDegradesNothing() {
        assertThat(read("catalog", " , ")).isEmpty();
    }

    @Test
    void aCycleOfServicesStopsGrowingAndKeepsItsCause() {
        Set<String> seen = new HashSet<>();
        String reason = "reviews";
        for (int hop = 0; hop < 100; hop++) {
            reason = read(hop % 2 == 0 ? "a" : "b", reason).get(0);
            seen.add(reason);
        }

        assertThat(seen).hasSizeLessThan(10).allMatch(path -> path.endsWith("/reviews"));
    }

    @Test
    void whatIsTooLongOrTooManyIsCutAndStillCounts() {
        String many = IntStream.range(0, 40).mapToObj(i -> "r" + i).collect(Collectors.joining(","));

        assertThat(read("catalog", "x".repeat(500))).containsExactly("catalog/" + "x".repeat(64));
        assertThat(read("catalog", "x".repeat(100_000))).containsExactly("catalog/other");
        assertThat(read("catalog", "ads," + "x".repeat(100_000))).containsExactly("catalog/ads", "catalog/other");
        assertThat(read("catalog", many)).hasSize(17).endsWith("catalog/other");
    }

    @Test
    void oneServiceCannotCrowdOutTheReasonsOfAnother() {
        IntStream.range(0, 2000).forEach(i -> read("noisy", "r" + i));

        assertThat(read("noisy", "r0,new")).containsExactly("noisy/r0", "noisy/other");
        assertThat(read("catalog", "reviews")).containsExactly("catalog/reviews");
    }

    @Test
    @Tag("slow")
    void aMillionReasonsOnAMillionRoutesLeaveTheLedgerAtItsBounds() {
        int services = 20;
        respond(0, 100_000, services);
        long early = Footprint.ofValue(ledger, Long.MAX_VALUE).bytes();

        respond(100_000, 1_000_000, services);

        assertThat(ledger.responses().sinceStart().degraded()).isEqualTo(1_000_000);
        assertThat(ledger.byReason()).hasSize(DownstreamReasons.MAX_IN_ALL + services);
        assertThat(ledger.active()).hasSize(DownstreamReasons.MAX_IN_ALL + services);
        assertThat(ledger.active()).allMatch(episode -> episode.routes().size() <= Episode.MAX_ROUTES);
        assertThat(ledger.routes()).hasSize(RouteTable.MAX_ROUTES + 1);
        assertThat(early).isGreaterThan(100_000);
        assertThat(Footprint.ofValue(ledger, Long.MAX_VALUE).bytes()).isLessThan(early + early / 20);
    }

    private void respond(int from, int to, int services) {
        for (int i = from; i < to; i++) {
            RequestScope request = new RequestScope(null);
            request.routeTo(Route.http("GET", "/" + i));
            for (Degradation each : ledger.downstream().read("service" + i % services, "r" + i)) {
                ledger.degraded(each, request.recordDegradation(each, false), time.nanoTime());
            }
            ledger.responded(request, false, time.nanoTime());
        }
    }

    private List<String> read(String dependency, String header) {
        return ledger.downstream().read(dependency, header).stream()
                .map(Degradation::reason)
                .toList();
    }
}
