package dev.ballast.resilience.spring.internal.server.shedding;

import static dev.ballast.resilience.spring.internal.server.inbound.RunningServer.header;
import static dev.ballast.resilience.spring.internal.server.inbound.RunningServer.soon;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.resilience.Importance;
import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.ledger.Episode;
import dev.ballast.resilience.internal.overload.limit.CallKind;
import dev.ballast.resilience.internal.overload.shedding.Shedder;
import dev.ballast.resilience.internal.pipeline.DependencyState;
import dev.ballast.resilience.internal.pipeline.gate.PermitWait;
import dev.ballast.resilience.internal.policy.drill.Drill;
import dev.ballast.resilience.internal.time.Nanos;
import dev.ballast.resilience.internal.time.Platform;
import dev.ballast.resilience.internal.time.VirtualTime;
import dev.ballast.resilience.spring.internal.server.inbound.RunningServer;
import java.io.IOException;
import java.net.Socket;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.WebApplicationType;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;

/** A server with two slots, on either web stack. Its shedder's clock moves only when a test says so. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class SheddingSuite {

    RunningServer server;
    Shedder shedder;
    private HeldHandlers desks;

    abstract WebApplicationType stack();

    @BeforeAll
    void start() {
        server = new RunningServer(
                stack(),
                Application.class,
                "resilience.degradation.header=true",
                "resilience.shedding.enabled=on",
                "resilience.shedding.max-concurrent=2",
                "resilience.shedding.max-queue-age=1m",
                "resilience.shedding.trusted-callers=10.0.0.0/8,127.0.0.1",
                "server.forward-headers-strategy=native");
        shedder = server.bean(Shedder.class);
        desks = server.bean(HeldHandlers.class);
    }

    @AfterAll
    void stop() {
        server.close();
    }

    @AfterEach
    void everySlotComesBack() {
        soon().until(() -> {
            endOne();
            return shedder.inFlight() == 0 && shedder.queued() == 0 && desks.held.isEmpty();
        });
        server.bean(VirtualTime.class).advance(ofSeconds(5));
        server.bean(Engine.class).reset();
        desks.started.clear();
    }

    @Test
    void optionalDependenciesGoBeforeAnyRequestDoes() {
        assertThat(server.get("/page").body()).isEqualTo("reviews");
        soon().until(() -> shedder.inFlight() == 0);
        occupy(1);

        HttpResponse<String> response = server.get("/page");

        assertThat(response.body()).isEqualTo("skipped");
        assertThat(header(response, "X-Degraded")).isEqualTo("reviews");
        assertThat(server.ledger().active()).extracting(Episode::cause).containsExactly("shed");
        endOne();
        server.assertCounted(2, 1, 0, 0);
    }

    @Test
    void aShedRequestGetsA503BeforeAnyWorkAndCountsAsFailed() {
        overload();

        HttpResponse<String> response = server.get("/page", "X-Priority", "low");

        assertThat(response.statusCode()).isEqualTo(503);
        assertThat(header(response, "Retry-After")).isEqualTo("1");
        assertThat(header(response, "Content-Type")).isEqualTo("application/problem+json");
        assertThat(desks.started).isEmpty();
        server.assertCounted(0, 0, 1, 0);
        drain(2, 1, 0);
    }

    @Test
    void aShedBrowserGetsTheErrorPage() {
        overload();

        HttpResponse<String> response = server.get("/page", "X-Priority", "low", "Accept", "text/html");

        assertThat(response.statusCode()).isEqualTo(503);
        assertThat(header(response, "Retry-After")).isEqualTo("1");
        assertThat(response.body()).contains("Whitelabel Error Page");
        server.assertCounted(0, 0, 1, 0);
        drain(2, 1, 0);
    }

    @Test
    void aRequestOfAMarkedDrillTakesNoSlotCountsNowhereAndIsNotCached() {
        Engine engine = server.bean(Engine.class);
        DependencyState reviews = engine.dependency("reviews");
        Drill drill =
                new Drill(Drill.Fault.LATENCY, 1, 0, reviews.clock().nanoTime() + Nanos.of(ofSeconds(3600)), null);
        String token = engine.markedDrills().start(reviews, drill).token();
        overload();

        HttpResponse<String> response = server.get("/page", "X-Priority", "low", "X-Drill", token);

        assertThat(response.body()).isEqualTo("reviews");
        assertThat(header(response, "Cache-Control")).isEqualTo("no-store");
        assertThat(server.get("/page", "X-Priority", "low", "X-Drill", "wrong").statusCode())
                .isEqualTo(503);
        drain(2, 1, 0);
    }

    @Test
    void probesAreNeverShed() {
        overload();

        assertThat(server.get("/livez", "X-Priority", "background").statusCode())
                .isEqualTo(200);
        assertThat(server.get("/actuator/health", "X-Priority", "background").statusCode())
                .isEqualTo(200);
        drain(2, 0, 0);
    }

    @Test
    void theHandlersPriorityDecidesWhoIsShed() {
        overload();
        long before = shedder.shed(Importance.BACKGROUND);

        assertThat(server.get("/reports/sales").statusCode()).isEqualTo(503);
        assertThat(server.get("/reports/sales", "X-Priority", "urgent!").statusCode())
                .isEqualTo(503);
        var filed = server.send(server.request("/reports/sales").POST(HttpRequest.BodyPublishers.noBody()));
        soon().until(() -> shedder.queued() == 1);
        endOne();

        assertThat(filed.join().body()).isEqualTo("filed");
        assertThat(shedder.shed(Importance.BACKGROUND)).isEqualTo(before + 2);
        drain(3, 2, 0);
    }

    @Test
    void onlyATrustedCallerCanRaiseItsPriority() {
        overload();

        HttpResponse<String> stranger =
                server.get("/reports/sales", "X-Priority", "critical", "X-Forwarded-For", "192.0.2.7");
        var trusted = server.send(server.request("/reports/sales", "X-Priority", "critical"));
        soon().until(() -> shedder.queued() == 1);
        endOne();

        assertThat(stranger.statusCode()).isEqualTo(503);
        assertThat(trusted.join().statusCode()).isEqualTo(200);
        drain(3, 1, 0);
    }

    @ParameterizedTest
    @CsvSource({
        "GET,/reports/sales,BACKGROUND",
        "HEAD,/reports/sales,BACKGROUND",
        "POST,/reports/sales,CRITICAL",
        "GET,/reports/daily,NORMAL",
        "GET,/%72eports/sales;v=1,BACKGROUND",
        "GET,/reports/%zz,NORMAL",
        "GET,/other,NORMAL"
    })
    void theMostSpecificRouteGivesTheImportance(String method, String path, Importance expected) {
        assertThat(server.bean(HandlerRoutes.class)
                        .find(method, "/shop" + path, 5)
                        .importance())
                .isEqualTo(expected);
    }

    @Test
    void aDeadlineThatPassesInTheQueueStartsNoHandler() {
        occupy(2);
        var queued = server.send(server.request("/page", "X-Deadline-Ms", "50000"));
        soon().until(() -> shedder.queued() == 1);

        server.bean(VirtualTime.class).advance(ofSeconds(50));
        endOne();

        assertThat(queued.join().statusCode()).isEqualTo(504);
        assertThat(desks.started).isEmpty();
        drain(2, 0, 1);
    }

    @Test
    void aWaitEndsEvenIfNoSlotEverFrees() {
        occupy(2);

        assertThat(server.get("/page", "X-Deadline-Ms", "30").statusCode()).isEqualTo(503);
        assertThat(shedder.queued()).isZero();
        drain(2, 1, 0);
    }

    @ParameterizedTest
    @CsvSource({"/bug,500", "/timeout,504", "/missing,404"})
    void anErrorFreesItsSlot(String path, int status) {
        assertThat(server.get(path).statusCode()).isEqualTo(status);

        soon().until(() -> shedder.inFlight() == 0);
        server.assertCounted(status < 500 ? 1 : 0, 0, status < 500 ? 0 : 1, 0);
    }

    @Test
    void anOpenStreamHoldsNoSlot() throws IOException {
        try (Socket reader = server.open("/events")) {
            assertThat(reader.getInputStream().read()).isEqualTo('H');

            soon().until(() -> shedder.inFlight() == 0);
            server.assertCounted(0, 0, 0, 0);
            drain(1, 0, 0);
        }
    }

    @ParameterizedTest
    @CsvSource({"/silent/declared,*/*", "/silent/events,*/*", "/silent/items,text/event-stream"})
    void streamsThatAwaitTheirFirstEventHoldNoSlotEither(String path, String accept) {
        for (int stream = 1; stream <= 3; stream++) {
            int open = stream;
            server.send(server.request(path, "Accept", accept));
            soon().until(() -> desks.held.size() == open && shedder.inFlight() == 0);
        }

        drain(3, 0, 0);
    }

    void occupy(int slots) {
        List<CompletableFuture<HttpResponse<String>>> holders = Stream.generate(
                        () -> server.send(server.request("/hold")))
                .limit(slots)
                .toList();
        soon().until(() -> desks.held.size() == slots || holders.stream().anyMatch(CompletableFuture::isDone));
        assertThat(holders).allSatisfy(holder -> assertThat(holder.getNow(null)).isNull());
    }

    /** Ends the held requests, and waits until they are counted. */
    void drain(int complete, int failed, int excused) {
        soon().until(() -> {
            endOne();
            return desks.held.isEmpty();
        });
        server.assertCounted(complete, 0, failed, excused);
    }

    /** Both slots are taken, and a normal request has just waited in vain. */
    private void overload() {
        occupy(2);
        VirtualTime time = server.bean(VirtualTime.class);
        PermitWait waiting =
                (PermitWait) shedder.admit(Importance.NORMAL, new CallKind(), time.nanoTime(), Nanos.FOREVER);
        time.advance(ofMinutes(1));
        waiting.finish();
    }

    private void endOne() {
        CompletableFuture<String> held = desks.held.poll();
        if (held != null) {
            held.complete("done");
        }
    }

    @Import(HeldHandlers.class)
    static class Application {
        @Bean
        VirtualTime time() {
            return new VirtualTime();
        }

        @Bean
        Platform frozen(VirtualTime time) {
            return time.platform(1);
        }
    }
}
