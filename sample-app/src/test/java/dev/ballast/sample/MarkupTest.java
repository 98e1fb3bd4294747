package dev.ballast.sample;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import dev.ballast.resilience.Ballast;
import dev.ballast.resilience.Guard;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.beans.factory.annotation.Autowired;

/** Names and runbooks that must not be taken for markup, and states that the shop itself never gets into. */
@Tag("slow")
class MarkupTest extends OddShop {
    @RegisterExtension
    final Chromium chromium = new Chromium();

    @Test
    void markupStaysTextAndOnlyWebAddressesBecomeLinks(@Autowired OddlyNamed oddlyNamed, @Autowired MoreRoutes routes) {
        ballast.fail("reviews");
        ballast.fail("recommendations");
        ballast.fail("personalization");
        shop.get("/products/sku-1");
        routes.answer("/<em class=injected>", () -> oddlyNamed.call().orElse("less"));
        assertThat(shop.get("/%3Cem%20class=injected%3E").text()).isEqualTo("less");
        inFlight.awaitNone();

        Page dashboard = chromium.open(shop.url("/actuator/ballast"), 1280, 860);

        assertThat(dashboard.locator("#active [data-reason]")).hasCount(4);
        assertThat(dashboard.locator("#dependencies")).containsText(NAME);
        assertThat(dashboard.locator("#drill-dependency")).containsText(NAME);
        assertThat(dashboard.locator("#active")).containsText("<b class=injected>less</b>");
        assertThat(dashboard.locator("#active")).containsText("<i class=injected>wiki</i>");
        assertThat(dashboard.locator("#active")).containsText("javascript:document.title='ran'");
        assertThat(dashboard.locator("#active a.runbook")).hasAttribute("href", "http://127.0.0.1/runbook");

        assertThat(dashboard.locator("#routes")).containsText("GET /<em class=injected>");
        dashboard.click("nav [href='#map-title']");
        dashboard.locator("#map thead").getByText(NAME).click();
        assertThat(dashboard.locator("#selection li[data-measured]")).containsText("GET /<em class=injected>");
        dashboard.keyboard().press("Escape");

        Panel panel = Panel.open(dashboard, NAME);
        assertThat(dashboard.locator("#details-title")).hasText(NAME);
        panel.override("owner", "<s class=injected>us</s>");
        assertThat(dashboard.locator("#details [data-setting=owner]")).containsText("<s class=injected>us</s>");
        assertThat(dashboard.locator("#changes")).containsText("<s class=injected>us</s>");
        panel.override("availability", "<q class=injected>");
        assertThat(panel.message()).containsText("<q class=injected>");
        assertThat(dashboard.locator(".injected, [href^=javascript]")).hasCount(0);
        assertThat(dashboard.title()).isNotEqualTo("ran");
    }

    @Test
    void aBlockThatIsAPropertyIsLiftedByAnOverrideThatCarriesTheCsrfToken() {
        String unblock = "{\"setting\": \"blocked\", \"value\": \"false\"}";
        assertThat(shop.send("POST", "/actuator/resilience/payment", unblock).status())
                .isEqualTo(403);
        Page dashboard = chromium.open(shop.url("/actuator/ballast"), 1280, 860);
        Locator condition = dashboard.locator("[data-dependency=payment] .dot");
        assertThat(condition).hasText("Blocked");
        assertThat(dashboard.locator("#verdict")).hasText("Blocked: payment");
        assertThat(dashboard.locator("#changes")).containsText("by a property");

        Panel panel = Panel.open(dashboard, "payment");
        assertThat(dashboard.locator("#block-state")).containsText("resilience.dependencies.payment.blocked");
        dashboard.click("#unblock");
        assertThat(panel.message()).containsText("by an override to false");
        assertThat(condition).not().hasText("Blocked");

        // Removing that override blocks a critical dependency too.
        dashboard.click("[data-remove=blocked]");
        dashboard.click("#confirm-block");
        assertThat(condition).hasText("Blocked");

        // An override to true on top of the property takes two steps to lift.
        dashboard.click("#unblock");
        assertThat(condition).not().hasText("Blocked");
        dashboard.click("#block");
        dashboard.click("#confirm-block");
        assertThat(dashboard.locator("#block-state")).containsText("rejected, by an override");
        dashboard.click("#unblock");
        assertThat(dashboard.locator("[data-override=blocked]")).containsText("blocked = false");
    }

    @Test
    void anObservedBreakerThatWouldBeOpenIsNoAlarm(@Autowired Ballast guards) {
        Guard<String> trial = guards.<String>guard("trial")
                .circuitBreaker(breaker -> breaker.windowCalls(1))
                .build();
        Page dashboard = chromium.openWithClock(shop.url("/actuator/ballast"), 1280, 860);
        Panel panel = Panel.open(dashboard, "trial");
        panel.override("observe", "all");
        assertThat(panel.message()).containsText("overridden on");

        trial.call(() -> "fine");
        assertThatIllegalStateException()
                .isThrownBy(() -> trial.call(() -> {
                    throw new IllegalStateException();
                }));
        IntStream.range(0, 40).forEach(call -> trial.call(() -> "fine"));
        dashboard.clock().fastForward(2000);

        assertThat(dashboard.locator("#observed")).containsText("40 would have been rejected: its breaker is open");
        assertThat(dashboard.locator("[data-dependency=trial]")).containsText("would have rejected 40");
        assertThat(dashboard.locator("[data-dependency=trial] [data-label=Breaker]"))
                .hasText("would be open");
        assertThat(dashboard.locator("[data-dependency=trial] .dot")).hasText("Healthy");
    }

    @Test
    void aSuggestedBulkheadSizeCanBeTried(@Autowired Ballast guards) {
        Guard<String> lookup = guards.<String>guard("lookup")
                .bulkhead(bulkhead -> bulkhead.maxConcurrent(999))
                .build();
        IntStream.range(0, 100).forEach(call -> lookup.call(() -> "found"));
        Page dashboard = chromium.open(shop.url("/actuator/ballast"), 1280, 860);
        assertThat(dashboard.locator("[data-dependency=lookup] [data-label=p99]"))
                .containsText("ms");

        Panel.open(dashboard, "lookup");
        dashboard.click("[data-fill='bulkhead.max-concurrent']");
        dashboard.keyboard().press("Enter");

        String suggested = shop.get("/actuator/resilience/lookup")
                .json()
                .requiredAt("/state/suggested/maxConcurrent")
                .asText();
        assertThat(dashboard.locator("[data-dependency=lookup] [data-label=Bulkhead]"))
                .hasText("0 / " + suggested);
    }

    @Test
    void aWindowOfCallsAndAMissingBudgetAreToldInWords(@Autowired Ballast guards) {
        Guard<String> batch = guards.<String>guard("batch")
                .retry(retry -> retry.budgetEnabled(false))
                .circuitBreaker(breaker -> breaker.windowCalls(10))
                .build();
        batch.call(() -> "fine");
        assertThatIllegalStateException()
                .isThrownBy(() -> batch.call(() -> {
                    throw new IllegalStateException();
                }));

        Page dashboard = chromium.open(shop.url("/actuator/ballast"), 1280, 860);

        assertThat(dashboard.locator("[data-dependency=batch] [data-label=Breaker]"))
                .hasText("closed 1 of the last 2 failed");
        assertThat(dashboard.locator("[data-dependency=batch] [data-label='Retries left']"))
                .hasText("no limit");
    }
}
