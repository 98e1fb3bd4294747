package dev.ballast.migration;

import static dev.ballast.migration.harness.Answer.*;
import static dev.ballast.migration.harness.Outcome.ends;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.migration.harness.Answer;
import dev.ballast.migration.harness.Guide;
import dev.ballast.migration.harness.Library;
import dev.ballast.migration.harness.Outcome;
import dev.ballast.migration.harness.Remote;
import dev.ballast.migration.harness.Row;
import dev.ballast.migration.harness.Side;
import dev.ballast.migration.harness.Time;
import dev.ballast.migration.springretry.after.StockClient;
import dev.ballast.resilience.Ballast;
import dev.ballast.resilience.Guard;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.retry.annotation.EnableRetry;
import org.springframework.retry.support.RetryTemplate;

class SpringRetryGuideTest extends RetriesByDefault {

    @RegisterExtension
    static final Guide GUIDE = new Guide("from-spring-retry.md", Library.SPRING_RETRY, Beans.class);

    @Override
    Outcome exhausted(String result) {
        return ends(result, 1000, 1000);
    }

    @Override
    Row bare() {
        return GUIDE.row("bareRetry");
    }

    @Test
    void theWholeClassBehavesAsBefore() {
        String before = WholeClasses.callInAnOutage(
                bare().old(), dev.ballast.migration.springretry.before.StockClient::new, stock -> stock.stockOf("A-1"));
        String after = WholeClasses.callInAnOutage(bare().ballast(), StockClient::new, stock -> stock.stockOf("A-1"));

        assertThat(after).isEqualTo(before).isEqualTo("unknown after 1400 ms");
    }

    @Test
    void maxAttempts(Row row) {
        row.same(ends("ConnectException", 1000, 1000, 1000, 1000), DOWN);
    }

    @Test
    void expression(Row row) {
        row.same(ends("ConnectException", 1000), DOWN);
    }

    @Test
    void fixed(Row row) {
        row.same(ends("ConnectException", 2000, 2000), DOWN);
    }

    @Test
    void longFixed(Row row) {
        row.same(ends("ConnectException", 60_000, 60_000), DOWN);
    }

    @Test
    void exponential(Row row) {
        row.same(ends("ConnectException", 500, 1500, 4500, 13_500, 30_000), DOWN);
    }

    @Test
    void exponentialWithCap(Row row) {
        row.same(ends("ConnectException", 500, 1000), DOWN);
    }

    @Test
    void uniform(Row row) {
        row.samePauses(1, 1000, 4000);
        row.samePauses(2, 1000, 4000);
    }

    @Test
    void exponentialRandom(Row row) {
        row.samePauses(1, 500, 1000);
        row.samePauses(2, 1000, 2000);
    }

    @Test
    void randomAtCap(Row row) {
        row.samePauses(1, 500, 1000);
        Row.pausesOf(row.old(), 2, 1000, 1000);
        Row.pausesOf(row.ballast(), 2, 500, 1000);
    }

    @Test
    void retryFor(Row row) {
        row.same(exhausted("ConnectException"), DOWN);
        row.same(exhausted("IllegalStateException"), BUG_CAUSED_BY_IO);
        row.same(ends("IllegalStateException"), BUG);
        row.same(ends("ServiceUnavailable"), row.http().get(503));
    }

    @Test
    void noRetryFor(Row row) {
        row.same(ends("IllegalStateException"), BUG);
        row.same(ends("IllegalStateException"), BUG_CAUSED_BY_IO);
        row.same(exhausted("IllegalArgumentException"), BAD_INPUT);
    }

    @Test
    void bothLists(Row row) {
        row.same(exhausted("ConnectException"), DOWN);
        row.same(ends("IllegalStateException"), BUG);
        row.same(ends("IllegalStateException"), BUG_CAUSED_BY_IO);
        row.differs(exhausted("IOException"), ends("IOException"), () -> {
            throw new IOException(new IllegalStateException());
        });
    }

    @Test
    void exceptionExpression(Row row) {
        row.same(exhausted("IllegalStateException"), BUSY);
        row.same(ends("ConnectException"), DOWN);
        row.same(ends("ServiceUnavailable"), row.http().get(503));
    }

    @Test
    void recover(Row row) {
        row.same(exhausted("spare"), BAD_INPUT);
        row.same(exhausted("spare"), row.http().post(503));
        row.same(exhausted("spare"), DOWN);
        row.same(Set.of("sku-1", "ConnectException"), Side::fallbackArguments);
    }

    @Test
    void recoverOverloads(Row row) {
        row.same(exhausted("spare"), DOWN);
        row.same(Set.of("ConnectException"), Side::fallbackArguments);
        row.same(exhausted("spare"), BUG);
        row.same(Set.of("sku-1", "IllegalStateException"), Side::fallbackArguments);
    }

    @Test
    void recoverByName(Row row) {
        row.same(exhausted("spare"), DOWN);
        row.same(Set.of("sku-1", "ConnectException"), Side::fallbackArguments);
    }

    @Test
    void notRecoverable(Row row) {
        row.same(exhausted("ConnectException"), DOWN);
        row.same(exhausted("spare"), BUG);
    }

    @Test
    void recoverThrows(Row row) {
        row.both().forEach(side -> side.remote().fallBackTo(BUG));

        row.same(exhausted("IllegalStateException"), DOWN);
    }

    @Test
    void noMatchingRecover(Row row) {
        row.differs(exhausted("ExhaustedRetryException"), exhausted("IllegalStateException"), BUG);
    }

    @Test
    void future(Row row) {
        row.differs(ends("ConnectException"), exhausted("ConnectException"), DOWN);
    }

    @Test
    void mono(Row row) {
        row.differs(ends("ConnectException"), exhausted("ConnectException"), DOWN);
    }

    @Test
    void stateful(Row row) {
        row.differs(
                List.of(1, 1, 1, 0),
                List.of(3, 3, 3, 3),
                side -> side.calls(4, DOWN).stream().map(Outcome::attempts).toList());
    }

    @Test
    void breaker(Row row) {
        row.same("xxx-", side -> side.play("xxxo"));
        row.differs(
                "ExhaustedRetryException",
                "CallRejectedException",
                side -> side.call(OK).result());

        Time.sleep(15_900);
        row.same("-", side -> side.play("o"));
        Time.sleep(4200);
        row.differs("xo", "x-", side -> side.play("xo"));

        Time.sleep(20_100);
        row.differs("oxoxox-", "oxoxoxo", side -> side.play("oxoxoxo"));
    }

    @Test
    void postSkipsFallback(Row row) {
        row.changes(
                "spare",
                "UnknownOutcomeException",
                side -> side.call(row.http().post(503)).result());
    }

    @Test
    void badInput(Row row) {
        row.changes(
                "spare",
                "IllegalArgumentException",
                side -> side.call(BAD_INPUT).result());
    }

    @Test
    void returnedStatus(Row row) {
        row.changes("1 attempts, 503", "3 attempts, 503", row.http().entity(503));
    }

    @Test
    void theGuardsFallbackIsTheRecoveryCallback() {
        RetryTemplate template =
                RetryTemplate.builder().maxAttempts(4).fixedBackoff(200).build();
        Remote remote = bare().old().remote();
        Ballast ballast = bare().ballast().bean(Ballast.class);
        // snippet: guard
        Guard<String> prices = ballast.<String>guard("prices")
                .retry(retry -> retry.maxAttempts(4).baseDelay(Duration.ofMillis(200)))
                .fallback(failure -> "on request")
                .build();
        // end snippet
        Callable<String> price = () -> prices.call(remote::call);
        Callable<String> before = () -> template.execute(context -> remote.<String>call(), context -> "on request");

        assertThat(bare().old().calledBy(price).call(BUG))
                .isEqualTo(bare().old().calledBy(before).call(BUG))
                .isEqualTo(ends("on request", 200, 200, 200));
    }

    @Test
    void bareTemplate(Row row) {
        row.same(ends("IllegalStateException", 0, 0), BUG);
    }

    @Test
    void fixedTemplate(Row row) {
        row.same(ends("ConnectException", 200, 200, 200), DOWN);
    }

    @Test
    void exponentialTemplate(Row row) {
        row.same(ends("ConnectException", 100, 250), DOWN);
    }

    @Test
    void uniformTemplate(Row row) {
        row.samePauses(2, 100, 400);
    }

    @Test
    void infiniteTemplate(Row row) {
        Answer[] script = new Answer[2000];
        Arrays.fill(script, DOWN);
        script[1999] = OK;

        row.same(1_999_000L, side -> side.call(script).millis());
    }

    @Test
    void retryOnTemplate(Row row) {
        row.same(exhausted("ConnectException"), DOWN);
        row.same(ends("IllegalStateException"), BUG);
        row.differs(ends("IllegalStateException"), exhausted("IllegalStateException"), BUG_CAUSED_BY_IO);
    }

    @Test
    void timeoutTemplate(Row row) {
        row.differs(exhausted("ConnectException").after(3000), exhausted("ConnectException"), DOWN);
        row.differs(ends("ok").after(9000), ends("TimeLimitException").after(2500), OK.after(9000));
    }

    @Test
    void onError(Row row) {
        row.differs(
                List.of("1 ConnectException", "2 IllegalArgumentException", "3 IllegalStateException"),
                List.of("1 ConnectException", "2 IllegalArgumentException"),
                side -> Listeners.failuresHeard(side, DOWN, BAD_INPUT, BUG));
    }

    @Test
    void close(Row row) {
        IllegalStateException failure = new IllegalStateException();
        Answer fails = () -> {
            throw failure;
        };
        row.ballast().remote().fallBackTo(fails);

        row.same(exhausted("IllegalStateException"), fails);

        assertThat(row.old().bean(Listeners.class).closedWith).isSameAs(failure);
        assertThat(row.ballast().fallbackArguments()).contains("IllegalStateException");
    }

    @EnableRetry(proxyTargetClass = true)
    @Import(Classifiers.class)
    static class Beans {

        @Bean
        Listeners listeners() {
            return new Listeners();
        }
    }
}
