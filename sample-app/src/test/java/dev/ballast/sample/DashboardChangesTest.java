package dev.ballast.sample;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.microsoft.playwright.FrameLocator;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Route;
import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.ledger.observation.Finding;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.beans.factory.annotation.Autowired;

/** Blocks and overrides from the dashboard. */
@Tag("slow")
class DashboardChangesTest extends RunningShop {
    private static final String PRODUCT = "/products/sku-1";

    @RegisterExtension
    final Chromium chromium = new Chromium();

    private final List<String> writes = new ArrayList<>();

    @Test
    void aDoubleClickBlocksOnceAndACriticalDependencyAsksFirst() {
        Page dashboard = dashboard(320, 640);
        Panel panel = Panel.open(dashboard, "reviews");

        dashboard.dblclick("#block");
        assertThat(panel.message()).containsText("Blocked on");
        assertThat(shop.get(PRODUCT).degraded()).containsExactly("reviews");
        assertThat(writes).hasSize(1);
        refresh(dashboard);
        assertThat(dashboard.locator("#active [data-reason=reviews]")).containsText("A block rejects the calls");
        assertThat(dashboard.locator("[data-dependency=reviews] .dot")).hasText("Blocked");
        assertThat(dashboard.evaluate("document.documentElement.scrollWidth")).isEqualTo(320);
        assertThat(dashboard.locator("#details-scroller").evaluate("part => part.scrollWidth - part.clientWidth"))
                .isEqualTo(0);
        dashboard.click("#unblock");
        assertThat(dashboard.locator("#changes-section")).isHidden();
        assertThat(shop.get(PRODUCT).degraded()).isEmpty();

        dashboard.keyboard().press("Escape");
        assertThat(dashboard.locator("#dependencies [data-open=reviews]")).isFocused();
        writes.clear();
        dashboard.press("#dependencies [data-open=prices]", "Enter");
        assertThat(dashboard.locator("#details-content")).isVisible();
        dashboard.press("#block", "Enter");
        assertThat(dashboard.locator("#confirm")).containsText("PricesClient");
        assertThat(dashboard.locator("#confirm")).containsText("An error page, and no orders");
        dashboard.keyboard().press("Enter");
        assertThat(dashboard.locator("#confirm")).isHidden();
        assertThat(shop.get(PRODUCT).status()).isEqualTo(200);

        dashboard.keyboard().press("Enter");
        assertThat(dashboard.locator("#confirm-cancel")).isFocused();
        dashboard.keyboard().press("Tab");
        dashboard.keyboard().press("Enter");
        assertThat(panel.message()).containsText("Blocked on");
        assertThat(shop.get(PRODUCT).status()).isEqualTo(503);
        assertThat(writes).hasSize(1);
    }

    @Test
    void anOverrideIsRefusedSetAndRemovedAndItsMessageGoesWithIt() {
        Page dashboard = dashboard(1280, 860);
        Panel panel = Panel.open(dashboard, "reviews");
        Locator limit = dashboard.locator("[data-setting='time-limit.total']");
        assertThat(limit).containsText("@TimeLimit on");
        assertThat(dashboard.locator("#suggested")).containsText("too few calls");

        panel.override("time-limit.total", "soon");
        assertThat(panel.message()).containsText("It is not a duration");
        dashboard.fill("#override-value", "30");
        assertThat(panel.message()).isEmpty();
        refresh(dashboard);
        dashboard.keyboard().type("0ms\n");
        assertThat(limit).containsText("300ms");
        assertThat(limit).containsText("override by anonymous, ends in");
        assertThat(panel.message()).containsText("overridden on");
        Chromium.photograph(dashboard, "panel");

        shop.send("POST", "/actuator/resilience/reviews", "{\"setting\": \"time-limit.total\"}");
        refresh(dashboard);
        assertThat(limit).containsText("@TimeLimit on");
        assertThat(panel.message()).isEmpty();

        panel.override("retry.max-attempts", "1");
        dashboard.press("[data-remove='retry.max-attempts']", "Enter");
        assertThat(dashboard.locator("[data-override='retry.max-attempts']")).containsText("Not overridden");
        assertThat(dashboard.locator("[data-remove='retry.max-attempts']")).isFocused();
        assertThat(shop.get("/actuator/resilience/reviews").json().required("overrides"))
                .isEmpty();
    }

    @Test
    void aRefreshLeavesTheFocusAndTheButtonUnderThePointerWhereTheyAre(@Autowired Engine engine) {
        Page dashboard = dashboard(1280, 1400);
        Locator name = dashboard.locator("#dependencies [data-open=reviews]");
        Locator first = dashboard.locator("#dependencies [data-open]").first();
        name.focus();
        name.hover();
        double top = name.boundingBox().y;
        Finding refusal = new Finding("change-refused", null, "a.key", "Nothing of it is in force.", "Correct it.");

        override("reviews", "blocked", "true");
        engine.findings().report(refusal);
        refresh(dashboard);
        engine.findings().withdraw(refusal);
        assertThat(dashboard.locator("#refused-section")).containsText("Nothing of it is in force.");
        assertThat(name.boundingBox().y).isCloseTo(top, within(1.0));

        dashboard.mouse().move(1, 1);
        refresh(dashboard);
        assertThat(first).hasText("reviews");
        assertThat(name).isFocused();

        dashboard.evaluate("scrollTo(0, 0)");
        name.hover();
        top = name.boundingBox().y;
        ballast.reset();
        refresh(dashboard);
        assertThat(dashboard.locator("#changes-section")).isHidden();
        assertThat(name.boundingBox().y).isCloseTo(top, within(1.0));
    }

    @Test
    void insideAFrameItShowsSettingsButOffersNoChange() {
        override("reviews", "retry.max-attempts", "1");
        Page outer = chromium.open(shop.url("/runbook.html"), 1280, 860);
        outer.setContent("<iframe src='/actuator/ballast' width=1200 height=800></iframe>");
        FrameLocator dashboard = outer.frameLocator("iframe");

        dashboard.locator("#changes [data-open=reviews]").click();

        assertThat(dashboard.locator("[data-override='retry.max-attempts']")).containsText("by anonymous");
        assertThat(dashboard.locator("#details button:visible")).hasText(new String[] {"Close"});
    }

    /** The shop has no Redis, so this state is put into the answers. */
    @Test
    void aRateThatKeepsToItsLocalShareIsToldOf() {
        String local = "\"rateLimit\":{\"mode\":\"local\",\"instances\":3,\"since\":\"2026-01-01T00:00:00Z\"},";
        Page dashboard = dashboard(1280, 860);
        dashboard.route(
                Pattern.compile("/ballast/(state|details)"),
                route -> route.fulfill(new Route.FulfillOptions()
                        .setBody(route.fetch().text().replace("\"state\":{", "\"state\":{" + local))));

        refresh(dashboard);
        Panel.open(dashboard, "reviews");

        assertThat(dashboard.locator("[data-dependency=reviews]")).containsText("1/3 of the shared rate");
        assertThat(dashboard.locator("#rate")).containsText("Redis has not answered since");
    }

    private Page dashboard(int width, int height) {
        Page page = chromium.openWithClock(shop.url("/actuator/ballast"), width, height);
        page.onRequest(request -> {
            if (request.method().equals("POST")) {
                writes.add(request.postData());
            }
        });
        assertThat(page.locator("#dependencies [data-dependency]")).hasCount(6);
        return page;
    }

    private void refresh(Page dashboard) {
        new Dashboard(dashboard, this).refresh();
    }

    private void override(String dependency, String setting, String value) {
        String body = "{\"setting\": \"" + setting + "\", \"value\": \"" + value + "\"}";
        assertThat(shop.send("POST", "/actuator/resilience/" + dependency, body).status())
                .isEqualTo(200);
    }
}
