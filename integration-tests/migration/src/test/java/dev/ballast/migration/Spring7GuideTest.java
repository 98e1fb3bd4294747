package dev.ballast.migration;

import static dev.ballast.migration.harness.Answer.*;
import static dev.ballast.migration.harness.Outcome.ends;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.migration.harness.Crowd;
import dev.ballast.migration.harness.Guide;
import dev.ballast.migration.harness.Library;
import dev.ballast.migration.harness.Outcome;
import dev.ballast.migration.harness.Row;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.context.annotation.Import;
import org.springframework.resilience.annotation.EnableResilientMethods;

class Spring7GuideTest extends RetriesByDefault {

    @RegisterExtension
    static final Guide GUIDE = new Guide("from-spring-7.md", Library.SPRING_7, Beans.class);

    @Override
    Outcome exhausted(String result) {
        return ends(result, 1000, 1000, 1000);
    }

    @Override
    Row bare() {
        return GUIDE.row("bareRetry");
    }

    @Test
    void maxRetries(Row row) {
        row.same(ends("ConnectException", 1000, 1000), DOWN);
    }

    @Test
    void placeholder(Row row) {
        row.same(ends("ConnectException", 1000), DOWN);
    }

    @Test
    void delay(Row row) {
        row.same(ends("ConnectException", 2000, 2000, 2000), DOWN);
    }

    @Test
    void exponential(Row row) {
        row.same(ends("ConnectException", 500, 1500, 4000), DOWN);
    }

    @Test
    void jitter(Row row) {
        row.samePauses(1, 750, 1000);
        row.samePauses(3, 750, 1000);
    }

    @Test
    void growingJitter(Row row) {
        Row.pausesOf(row.old(), 1, 750, 1000);
        Row.pausesOf(row.ballast(), 1, 500, 1000);
        row.samePauses(2, 1000, 2000);
        row.samePauses(3, 2000, 4000);
    }

    @Test
    void includes(Row row) {
        row.same(exhausted("ConnectException"), DOWN);
        row.same(exhausted("IllegalStateException"), BUG_CAUSED_BY_IO);
        row.same(ends("IllegalStateException"), BUG);
        row.same(ends("ServiceUnavailable"), row.http().get(503));
    }

    @Test
    void excludes(Row row) {
        row.same(ends("ConnectException"), DOWN);
        row.same(ends("IllegalStateException"), BUG_CAUSED_BY_IO);
        row.same(exhausted("IllegalStateException"), BUG);
    }

    @Test
    void predicate(Row row) {
        row.same(exhausted("IllegalStateException"), BUSY);
        row.same(ends("IllegalStateException"), BUG);
        row.same(ends("ConnectException"), DOWN);
        row.same(ends("ServiceUnavailable"), row.http().get(503));
    }

    @Test
    void error(Row row) {
        row.differs(exhausted("LinkageError"), ends("LinkageError"), ERROR);
    }

    @Test
    void future(Row row) {
        row.differs(ends("ConnectException"), exhausted("ConnectException"), DOWN);
    }

    @Test
    void mono(Row row) {
        row.same(ends("ok", 1000), DOWN, OK);
        row.differs(exhausted("RetryExhaustedException"), exhausted("ConnectException"), DOWN);
    }

    @Test
    void timeout(Row row) {
        row.same(ends("ConnectException", 1000, 1000), DOWN);
        row.differs(ends("ok").after(9000), ends("TimeLimitException").after(2500), OK.after(9000));
    }

    @Test
    void blockingLimit(Row row) {
        row.same(Map.of("ok", 9L), side -> new Crowd(side, 9).releaseWhenRunning(2));
        row.differs(
                Map.of("ok", 3L),
                Map.of("ok", 2L, "CallRejectedException", 1L),
                side -> new Crowd(side, 3).waitFor(Duration.ofDays(1)).releaseWhenRunning(2));
    }

    @Test
    void rejectingLimit(Row row) {
        row.differs(
                Map.of("ok", 2L, "InvocationRejectedException", 3L),
                Map.of("ok", 2L, "CallRejectedException", 3L),
                side -> new Crowd(side, 5).releaseWhenRunning(2));
    }

    @Test
    void limitOnFuture(Row row) {
        row.differs("ok", "CallRejectedException", side -> {
            side.leaveRunning();
            side.leaveRunning();
            return side.call(OK).result();
        });
    }

    @Test
    void fullBulkhead(Row row) {
        row.same(Map.of("ok", 5L), side -> new Crowd(side, 5).releaseWhenRunning(2));

        assertThat(new Crowd(row.renamed(), 5).releaseWhenRunning(2))
                .isEqualTo(Map.of("ok", 2L, "CallRejectedException", 3L));
    }

    @Test
    void returnedStatus(Row row) {
        row.changes("1 attempts, 503", "3 attempts, 503", row.http().entity(503));
    }

    @Test
    void fluxRetry(Row row) {
        row.changes("2 attempts, first ok", "1 attempts, first ConnectException", BREAKS_OFF, OK);
    }

    @Test
    void template(Row row) {
        row.same(ends("ok", 200, 400), BUG, DOWN, OK);
        row.differs(ends("RetryException", 200, 400), ends("ConnectException", 200, 400), DOWN);
    }

    @Test
    void event(Row row) {
        row.differs(
                List.of("1 ConnectException", "2 ConnectException", "3 ConnectException", "4 IllegalStateException"),
                List.of("1 ConnectException", "2 ConnectException", "3 ConnectException"),
                side -> Listeners.failuresHeard(side, DOWN, DOWN, DOWN, BUG));
    }

    @EnableResilientMethods
    @Import({Classifiers.class, Listeners.class})
    static class Beans {}
}
