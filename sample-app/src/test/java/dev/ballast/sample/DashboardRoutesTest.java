package dev.ballast.sample;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Route;
import dev.ballast.resilience.Ballast;
import dev.ballast.resilience.Guard;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Phaser;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.web.client.RestClient;
import org.springframework.web.servlet.function.ServerResponse;

/** Routes, the map, and trouble that one dependency has from another. */
@Tag("slow")
class DashboardRoutesTest extends OddShop {
    private static final String UNCOVERED = """
            cell => {
              const {x, y, width, height} = cell.getBoundingClientRect();
              const aboveTheReadout = y + height / 2 < document.getElementById('map-readout').getBoundingClientRect().top;
              return aboveTheReadout && cell.contains(document.elementFromPoint(x + width / 2, y + height / 2));
            }""";

    @RegisterExtension
    final Chromium chromium = new Chromium();

    @Autowired
    Ballast guards;

    @Autowired
    MoreRoutes routes;

    @Test
    void aReasonFromAnotherServiceIsToldWithItsPath(@Autowired RestClient.Builder clients) {
        RestClient http = clients.build();
        Guard<String> stock = guards.<String>guard("stock").circuitBreaker().build();
        // The shop does not handle the paths of its stubs, so this one stands for another service.
        routes.get(
                "/stubs/other/service",
                request -> ServerResponse.ok()
                        .header("X-Degraded", "photos, warehouse/forecast")
                        .body("less"));
        routes.answer(
                "/shelf",
                () -> stock.call(() -> http.get()
                        .uri(shop.url("/stubs/other/service"))
                        .retrieve()
                        .body(String.class)));
        routes.get("/broken", request -> ServerResponse.status(500).build());
        assertThat(shop.get("/shelf").degraded()).contains("stock/photos");

        Dashboard dashboard = Dashboard.open(chromium, this, 1280, 860);
        dashboard.assertHeadline("degraded", "Degraded: stock/photos and stock/warehouse/forecast");
        assertThat(dashboard.find("#active h3")).hasText("stock");
        assertThat(dashboard.card("stock").innerText())
                .contains(
                        "stock answers without photos.",
                        "because warehouse answers without forecast.",
                        "stock → warehouse → forecast",
                        "GET /shelf");
        assertThat(dashboard.condition("stock")).hasText("Up, but incomplete");
        dashboard.photograph("chain");

        shop.get("/broken");
        dashboard.refresh();
        dashboard.assertHeadline("failing", "Failed in the last minute: GET /broken");
        assertThat(dashboard.find("#routes th")).hasText(new String[] {"GET /broken", "GET /shelf"});
        assertThat(dashboard.route("GET /broken")).containsText("no dependency to blame");

        for (int status : List.of(302, 503, 401, 503, 403)) {
            dashboard
                    .page()
                    .route(
                            "**/ballast/state",
                            route -> route.fulfill(new Route.FulfillOptions()
                                    .setStatus(status)
                                    .setHeaders(Map.of("Location", "/login"))));
            dashboard.page().clock().fastForward(2000);
            dashboard.assertHeadline(
                    "offline", status == 503 ? "This instance does not answer" : "Your sign-in has ended");
        }
        assertThat(dashboard.find("#traffic a")).hasAttribute("href", shop.url("/actuator/ballast"));
    }

    @Test
    void aBlockIsNotHeldAgainstItsCallerNorAgainstItselfOnceLifted() {
        Guard<String> taxes = guards.<String>guard("taxes").circuitBreaker().build();
        Guard<String> quotes = guards.<String>guard("quotes").circuitBreaker().build();
        routes.answer("/quote", () -> quotes.call(() -> taxes.call(() -> "7%")));
        Dashboard dashboard = Dashboard.open(chromium, this, 1280, 860);
        Panel panel = Panel.open(dashboard.page(), "taxes");
        dashboard.page().click("#block");
        dashboard.page().click("#confirm-block");
        assertThat(panel.message()).containsText("Blocked on");

        assertThat(shop.get("/quote").status()).isEqualTo(503);
        dashboard.refresh();
        assertThat(dashboard.find("#verdict")).hasText("Failing: taxes");
        assertThat(dashboard.condition("taxes")).hasText("Blocked");
        assertThat(dashboard.condition("quotes")).hasText("No answer lately");

        dashboard.page().click("#unblock");
        assertThat(dashboard.condition("taxes")).hasText("Unblocked");
        assertThat(dashboard.card("taxes")).containsText("A block rejected the calls");
        assertThat(dashboard.find("#headline")).hasAttribute("data-state", "degraded");
        assertThat(dashboard.find("#headline")).containsText("Unblocked: taxes");

        dashboard.page().keyboard().press("Escape");
        aCardNamesTheInnerDependencyAndLongNamesStayReadable(dashboard);
    }

    private void aCardNamesTheInnerDependencyAndLongNamesStayReadable(Dashboard dashboard) {
        Guard<String> database = guards.<String>guard("tax-db").bulkhead().build();
        Guard<String> calculation = guards.<String>guard("tax-calculation")
                .circuitBreaker()
                .fallback(failure -> "0%")
                .build();
        List<Guard<String>> gateways = Stream.of("eu-west-1", "eu-west-2", "us-west-1")
                .map(region -> guards.<String>guard("payment-authorisation-gateway-service-" + region)
                        .bulkhead()
                        .build())
                .toList();
        for (int number = 0; number < 25; number++) {
            routes.answer("/api/organisations/{organisation}/customers/{customer}/tax-" + number % 5, () -> {
                gateways.forEach(gateway -> gateway.call(() -> "paid"));
                return calculation.call(() -> database.call(() -> {
                    throw new UncheckedIOException(new ConnectException());
                }));
            });
            shop.get("/api/organisations/1/customers/2/tax-" + number % 5);
        }
        dashboard.refresh();

        Locator card = dashboard.card("tax-calculation");
        assertThat(card).containsText("Its breaker is open");
        assertThat(card.locator(".origin").innerText())
                .contains("came from tax-db", "Owner of tax-db: storage team", "Open runbook");
        assertThat(card.locator(".routes li")).containsText(new String[] {"tax-0", "tax-1", "tax-2", "and 2 more"});
        card.scrollIntoViewIfNeeded();
        dashboard.photograph("origin");

        dashboard.page().click("nav [href='#map-title']");
        assertThat(dashboard.find("#map tbody tr")).hasCount(6);
        dashboard.page().setViewportSize(900, 860);
        assertThat(dashboard.find("#map .short:visible"))
                .hasText(new String[] {"payment…eu-west-1", "payment…eu-west-2", "payment…us-west-1"});
        assertThat(dashboard.mostLinesOf("#map tbody button")).isOne();
        assertThat(dashboard.find("#map tbody button").last().locator("wbr"))
                .not()
                .hasCount(0);
        dashboard.find("#map").scrollIntoViewIfNeeded();
        dashboard.photograph("long-names");
    }

    @Test
    void theMapOfFiftyByFiftyPutsTroubleFirstAndWorksByKeyboard() {
        List<Guard<String>> services = fiftyRoutesAndFiftyDependencies();
        Dashboard dashboard = Dashboard.open(chromium, this, 1280, 860);
        Page page = dashboard.page();
        assertThat(page.evaluate("performance.getEntriesByType('resource').map(file => file.name).join()")
                        .toString())
                .doesNotContain("/map?");

        page.click("nav [href='#map-title']");
        assertThat(dashboard.find("#map-scope")).containsText("50 routes and 50 dependencies");
        assertThat(dashboard.find("#map thead button").first()).hasAttribute("aria-label", "service-40, failing now");
        assertThat(dashboard.find("#map tbody button").first())
                .hasAttribute("aria-label", "GET /area-05/{id}, failing now");
        assertThat(dashboard.find("#map-legend li")).hasText(new String[] {
            "✕ Failed the route 12", "± Failed it at times 0", "✓ Survived 18", "○ Untested 270"
        });
        assertThat(dashboard.find("#map-scroller").evaluate("part => part.scrollWidth - part.clientWidth"))
                .isEqualTo(0);
        dashboard.photograph("map");

        page.focus("#map-filter");
        List.of("Tab", "ArrowDown", "ArrowRight").forEach(page.keyboard()::press);
        assertThat(dashboard.find("#map-readout"))
                .containsText("GET /area-05/{id} → service-40. Failed the route: 2 calls; failed 1 response");
        page.keyboard().press("Enter");
        assertThat(dashboard.find("#selection li[data-measured]")).hasCount(6);
        assertThat(dashboard.find("#selection")).containsText("Failed by service-40 (1)");
        dashboard.photograph("route");
        List.of("Escape", "ArrowUp", "Enter").forEach(page.keyboard()::press);
        assertThat(dashboard.find("#selection-title")).hasText("service-40");
        assertThat(dashboard.find("#selection li[data-measured=failed]")).hasCount(6);
        page.keyboard().press("Escape");

        page.setViewportSize(320, 640);
        List.of("End", "PageDown", "PageDown", "PageDown").forEach(page.keyboard()::press);
        assertThat(dashboard.find("#map td:focus").evaluate(UNCOVERED)).isEqualTo(true);
        assertThat(dashboard.find("#map tr:focus-within th").evaluate(UNCOVERED))
                .isEqualTo(true);
        assertThat(dashboard.find("#map thead th").last().evaluate(UNCOVERED)).isEqualTo(true);
        assertThat(page.evaluate("document.documentElement.scrollWidth")).isEqualTo(320);
        dashboard.photograph("map-phone");

        page.fill("#map-filter", "SERVICE-07");
        assertThat(dashboard.find("#map-scope")).containsText("6 routes and 1 dependency");

        page.setViewportSize(970, 860);
        guards.<String>guard("a-spare").bulkhead().build();
        callsThatHangAreNamedAndNeverFolded(dashboard, services.subList(20, 40));
        page.click("#more-dependencies");
        assertThat(dashboard.condition("a-spare")).hasText("No calls yet");
        assertThat(dashboard.find("[data-dependency=a-spare] ~ tr:not(:has-text('No calls yet'))"))
                .hasCount(0);
    }

    private static void callsThatHangAreNamedAndNeverFolded(Dashboard dashboard, List<Guard<String>> services) {
        Phaser calls = new Phaser(services.size() + 1);
        List<Thread> callers = services.stream()
                .map(service -> new Thread(() -> service.call(() -> {
                    calls.arriveAndAwaitAdvance();
                    calls.arriveAndAwaitAdvance();
                    return "late";
                })))
                .toList();
        callers.forEach(Thread::start);
        calls.arriveAndAwaitAdvance();
        try {
            dashboard.refreshAfter(Duration.ofSeconds(11));
            assertThat(dashboard.find("#dependencies .dot.warn:has-text('No answer since')"))
                    .hasCount(20);
            assertThat(dashboard.find("#traffic .badge.warn:has-text('No answer from service-20')"))
                    .isVisible();
            assertThat(dashboard.page().evaluate("document.documentElement.scrollWidth"))
                    .isEqualTo(970);
            dashboard.find("#dependencies-title").scrollIntoViewIfNeeded();
            dashboard.photograph("waiting");
        } finally {
            calls.arrive();
            await().pollDelay(Duration.ZERO).until(() -> callers.stream().noneMatch(Thread::isAlive));
        }
    }

    /** Each route calls six. Every tenth dependency is critical. Three failed an hour ago, and two fail now. */
    private List<Guard<String>> fiftyRoutesAndFiftyDependencies() {
        Set<Integer> down = ConcurrentHashMap.newKeySet();
        List<Guard<String>> services = IntStream.range(0, 50)
                .mapToObj(number -> {
                    Guard.Builder<String> guard = guards.<String>guard("service-%02d".formatted(number))
                            .bulkhead();
                    return (number % 10 == 0 ? guard : guard.fallback(failure -> "less")).build();
                })
                .toList();
        for (int number = 0; number < 50; number++) {
            int first = number;
            // The critical one last, so that each route calls all of its own whatever fails.
            List<Integer> called = IntStream.range(0, 6)
                    .map(step -> (first + step * 7) % 50)
                    .boxed()
                    .sorted(Comparator.comparing(service -> service % 10 == 0))
                    .toList();
            routes.answer("/area-%02d/{id}".formatted(number), () -> {
                called.forEach(service -> services.get(service).call(() -> {
                    if (down.contains(service)) {
                        throw new UncheckedIOException(new ConnectException());
                    }
                    return "all";
                }));
                return "page";
            });
        }
        down.addAll(Set.of(10, 13, 27));
        visitAll();
        down.clear();
        down.addAll(Set.of(40, 7));
        ballast.advance(Duration.ofHours(1));
        visitAll();
        ballast.advance(Duration.ofSeconds(5));
        return services;
    }

    private void visitAll() {
        IntStream.range(0, 50).forEach(number -> shop.get("/area-%02d/1".formatted(number)));
        inFlight.awaitNone();
    }
}
