package dev.ballast.migration;

import static dev.ballast.migration.harness.Answer.*;
import static dev.ballast.migration.harness.Outcome.ends;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.migration.harness.Answer;
import dev.ballast.migration.harness.Outcome;
import dev.ballast.migration.harness.Row;
import dev.ballast.migration.harness.Side;
import org.junit.jupiter.api.Test;

/** The rows that all three guides have: what a bare retry does there, and what Ballast's own defaults change. */
abstract class RetriesByDefault {

    /** A call that uses up the attempts of the library's bare annotation. */
    abstract Outcome exhausted(String result);

    /** Another row, whose annotations are bare. */
    abstract Row bare();

    @Test
    void bareRetry(Row row) {
        row.same(ends("ok"), OK);
        row.same(ends("ok", exhausted("").pauses().get(0)), DOWN, OK);
        row.same(exhausted("ConnectException"), DOWN);
        row.same(exhausted("IllegalStateException"), BUG);
        row.same(exhausted("IllegalArgumentException"), BAD_INPUT);
        row.same(exhausted("NotFound"), row.http().get(404));
        row.same(exhausted("InternalServerError"), row.http().get(500));
        row.same(exhausted("ServiceUnavailable"), row.http().post(503));
    }

    @Test
    void nested(Row row) {
        int attempts = exhausted("").attempts();

        row.differs(attempts * attempts, attempts, outer -> {
            Side inner = outer == row.old() ? bare().old() : bare().ballast();
            outer.call(inner.asAnswer(DOWN));
            return inner.remote().attempts();
        });
    }

    @Test
    void retryAfter(Row row) {
        row.differs(
                ends("ok", exhausted("").pauses().get(0)),
                ends("ok", 5000),
                row.http().get(503, 5),
                OK);
    }

    @Test
    void pauses(Row row) {
        row.same(exhausted("ConnectException"), DOWN);

        assertThat(row.renamed().call(DOWN).attempts()).isEqualTo(3);
        Row.pausesOf(row.renamed(), 1, 0, 100);
        Row.pausesOf(row.renamed(), 2, 0, 200);
    }

    @Test
    void plainException(Row row) {
        Answer plain = () -> {
            throw new RuntimeException();
        };

        row.changes("3 attempts, RuntimeException", "1 attempts, RuntimeException", plain);
    }

    @Test
    void status500(Row row) {
        row.changes(
                "3 attempts, InternalServerError",
                "1 attempts, InternalServerError",
                row.http().get(500));
    }

    @Test
    void post(Row row) {
        row.changes(
                "3 attempts, ServiceUnavailable",
                "1 attempts, UnknownOutcomeException",
                row.http().post(503));
    }

    @Test
    void budget(Row row) {
        row.same(3000, RetriesByDefault::attemptsOfAnOutage);

        assertThat(attemptsOfAnOutage(row.renamed())).isBetween(1100, 1150);
    }

    private static int attemptsOfAnOutage(Side side) {
        return side.calls(1000, DOWN).stream().mapToInt(Outcome::attempts).sum();
    }
}
