package dev.ballast.integration.http;

import static dev.ballast.integration.http.Partner.redirect;
import static dev.ballast.integration.http.Partner.status;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import dev.ballast.integration.app.OnThread;
import dev.ballast.integration.app.Scenario;
import dev.ballast.integration.http.ClientKind.Sender;
import dev.ballast.integration.http.Partner.Route;
import dev.ballast.integration.proxy.Fault;
import dev.ballast.integration.proxy.FaultProxy;
import dev.ballast.resilience.Guard;
import dev.ballast.resilience.Idempotency;
import dev.ballast.resilience.UnknownOutcomeException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;

/**
 * Breaks the connection at each point of a POST, in seeded combinations of client, retry mode, time limit and redirect.
 * For a longer search, set {@code search.runs} and {@code search.seed}.
 */
@Scenario
class HttpFaultSearchTest {

    private static final int RUNS = Integer.getInteger("search.runs", 400);
    private static final long SEED = Long.getLong("search.seed", 1);
    private static final int AT_ONCE = 8;
    private static final Duration LIMIT = Duration.ofMillis(150);
    private static final Duration DELAY = LIMIT.multipliedBy(2);

    enum Limit {
        NONE,
        ATTEMPT,
        ISOLATED,
        TOTAL
    }

    /** What the server does once it has taken the order. */
    enum Response {
        CREATED,
        GATEWAY_TIMEOUT,
        REDIRECT_TO_RECEIPT,
        REDIRECT_TO_REFUSAL,
        REDIRECT_TO_NOWHERE
    }

    /** What it does when a key comes again. */
    enum Repeat {
        REPLAYS,
        REFUSES
    }

    record Plan(
            int run,
            ClientKind client,
            Idempotency mode,
            Limit limit,
            Response response,
            Repeat repeat,
            boolean hasBody,
            boolean reusesConnection,
            boolean turnedAwayFirst,
            boolean faultOnRedirect,
            Fault.Moment moment,
            Fault.Action action) {

        static Plan draw(int run, Random random) {
            ClientKind client = any(ClientKind.values(), random);
            return new Plan(
                    run,
                    client,
                    any(Idempotency.values(), random),
                    any(Limit.values(), random),
                    any(Response.values(), random),
                    any(Repeat.values(), random),
                    random.nextBoolean() || client.resendsEmptyPosts(),
                    random.nextBoolean(),
                    random.nextInt(4) == 0,
                    random.nextInt(4) == 0,
                    any(Fault.Moment.values(), random),
                    any(Fault.Action.values(), random));
        }

        private static <T> T any(T[] values, Random random) {
            return values[random.nextInt(values.length)];
        }
    }

    /** The orders are counted to the end of the search, as a request that was held back may still arrive. */
    record Result(Plan plan, boolean struck, AtomicInteger orders, Throwable failure) {}

    @AutoClose
    private static final Partner PARTNER = new Partner();

    @Autowired
    HttpCallers callers;

    @Test
    void noOrderIsPlacedTwiceOrReportedAsAPlainFailure() throws Exception {
        for (ClientKind kind : ClientKind.values()) {
            callers.auto(
                    () -> callers.sender(kind).post(PARTNER.route(status(201)).uri(), "warm"));
        }
        List<Result> results = search();

        List<Result> guarded = results.stream()
                .filter(result -> result.plan.mode != Idempotency.NATURAL)
                .toList();
        assertThat(guarded).as("placed twice, seed %d", SEED).noneMatch(result -> result.orders.get() > 1);
        assertThat(guarded)
                .as("placed, but reported as a plain failure, seed %d", SEED)
                .noneMatch(result -> result.orders.get() > 0
                        && result.failure != null
                        && !(result.failure instanceof UnknownOutcomeException));
        // The search proves something only if its faults strike, and would cause repeats where those are allowed.
        assertThat(results.stream().filter(Result::struck).count()).isGreaterThan(RUNS / 2);
        assertThat(results).anyMatch(result -> result.orders.get() > 1);
        assertThat(guarded).anyMatch(result -> result.struck && result.failure == null);
    }

    private List<Result> search() throws Exception {
        Random random = new Random(SEED);
        Semaphore slots = new Semaphore(AT_ONCE);
        List<Future<Result>> running = new ArrayList<>();
        for (int run = 0; run < RUNS; run++) {
            Plan plan = Plan.draw(run, random);
            slots.acquire();
            running.add(OnThread.start(() -> {
                try {
                    return run(plan);
                } finally {
                    slots.release();
                }
            }));
        }
        List<Result> results = new ArrayList<>();
        for (Future<Result> result : running) {
            results.add(result.get(1, TimeUnit.MINUTES));
        }
        return results;
    }

    private Result run(Plan plan) {
        Sender sender = callers.sender(plan.client);
        AtomicInteger placed = new AtomicInteger();
        try (FaultProxy proxy = new FaultProxy(PARTNER.port())) {
            Route receipt = PARTNER.route(status(plan.response == Response.REDIRECT_TO_REFUSAL ? 429 : 200));
            Partner.Script takeOrder = takeOrder(plan, placed, responseFor(plan, receipt.at(proxy.port())));
            Route orders = plan.turnedAwayFirst ? PARTNER.route(status(429), takeOrder) : PARTNER.route(takeOrder);
            if (plan.reusesConnection) {
                // It may meet a pooled connection to an earlier proxy that had this port.
                catchThrowable(() -> sender.get(PARTNER.route(status(200)).at(proxy.port())));
            }
            String path = (plan.faultOnRedirect ? receipt : orders).uri().getPath();
            proxy.arm(new Fault(piece -> piece.contains(path), plan.moment, plan.action, DELAY));

            Throwable failure = catchThrowable(() ->
                    guardFor(plan).call(() -> sender.post(orders.at(proxy.port()), plan.hasBody ? "order" : null)));

            await().pollDelay(Duration.ZERO).pollInterval(Duration.ofMillis(10)).until(proxy::settled);
            return new Result(plan, !proxy.disarm(), placed, failure);
        }
    }

    private static Partner.Script responseFor(Plan plan, URI receipt) {
        return switch (plan.response) {
            case CREATED -> status(201);
            case GATEWAY_TIMEOUT -> status(504);
            case REDIRECT_TO_RECEIPT, REDIRECT_TO_REFUSAL -> redirect(303, receipt);
            case REDIRECT_TO_NOWHERE -> redirect(303, PARTNER.refusing());
        };
    }

    /** A server that knows idempotency keys. */
    private static Partner.Script takeOrder(Plan plan, AtomicInteger placed, Partner.Script response) {
        Set<String> keys = ConcurrentHashMap.newKeySet();
        Partner.Script repeated =
                plan.repeat == Repeat.REPLAYS ? status(201, "Idempotent-Replayed", "true") : status(400);
        return (request, out) -> {
            if (request.key() != null && !keys.add(request.key())) {
                return repeated.answer(request, out);
            }
            placed.incrementAndGet();
            return response.answer(request, out);
        };
    }

    private Guard<String> guardFor(Plan plan) {
        return callers.retrying(plan.mode, plan.limit.name().toLowerCase(Locale.ROOT), guard -> switch (plan.limit) {
            case NONE -> guard;
            case ATTEMPT -> guard.timeLimit(time -> time.attempt(LIMIT));
            case ISOLATED -> guard.timeLimit(time -> time.attempt(LIMIT).isolate(true));
            case TOTAL -> guard.timeLimit(time -> time.total(LIMIT));
        });
    }
}
