package dev.ballast.sample;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.BoundingBox;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Tag("slow")
class DashboardDrillsTest extends RunningShop {
    private static final String PRODUCT = "/products/sku-1";

    @RegisterExtension
    final Chromium chromium = new Chromium();

    @Test
    void howeverOftenStopIsClickedItEndsOneDrillAndNamesIt() {
        List.of("reviews", "personalization", "recommendations").forEach(this::drill);
        Dashboard dashboard = Dashboard.open(chromium, this, 1280, 860);
        Locator message = dashboard.find("#drill-message");
        String id = dashboard
                .find("#drills [data-drill=personalization]:not([data-ended])")
                .getAttribute("data-key");
        Locator stop = dashboard.find("#drills [data-key='" + id + "'] .stop");

        stop.dblclick();
        BoundingBox place = stop.boundingBox();
        assertThat(stop).isDisabled();
        assertThat(message).containsText("Stopped the drill on personalization");
        // A slow second click, which no browser takes for a double one.
        dashboard.page().mouse().click(place.x + 10, place.y + 10);
        dashboard.refresh();
        assertThat(running()).containsExactly("recommendations", "reviews");

        drill("personalization");
        dashboard.refresh();
        assertThat(message).isEmpty();

        // The page gets no more answers, and so still shows the drill that this one replaces.
        dashboard.page().route("**/ballast/state", route -> {});
        drill("reviews");
        dashboard.find("#drills [data-drill=reviews]:not([data-ended]) .stop").click();
        assertThat(message).containsText("That drill on reviews does not run");
        assertThat(running()).contains("reviews");
    }

    @Test
    void aMarkedDrillKeepsItsTokenOnScreenRaisesNoAlarmAndStopsItself() {
        shop.get(PRODUCT);
        Dashboard dashboard = Dashboard.open(chromium, this, 1280, 860);
        Page page = dashboard.page();
        Locator row = dashboard.find("#drills [data-drill=prices]:not([data-ended])");
        page.context().grantPermissions(List.of("clipboard-read", "clipboard-write"));

        page.selectOption("#drill-dependency", "prices");
        page.check("#drill-marked");
        page.fill("#drill-stop-after", "2");
        page.press("#drill-stop-after", "Enter");
        row.locator(".copy").click();
        assertThat(dashboard.find("#drill-message")).hasText("Copied.");
        String header = (String) page.evaluate("navigator.clipboard.readText()");
        assertThat(header).matches("-H 'X-Drill: \\S+'");
        String token = header.substring("-H 'X-Drill: ".length(), header.length() - 1);
        page.click("#drill-start");
        assertThat(dashboard.find("#drill-message")).containsText("That drill already runs");

        assertThat(shop.send("GET", PRODUCT, "", "X-Drill", token).status()).isGreaterThanOrEqualTo(500);
        assertThat(shop.get(PRODUCT).status()).isEqualTo(200);
        dashboard.refresh();
        dashboard.assertHeadline("ok", "Nothing is degraded");
        assertThat(dashboard.find("#traffic")).containsText("Marked drill on prices");
        assertThat(dashboard.find("#routes-section")).isHidden();
        assertThat(row.innerText()).contains(token, "(1 so far)", "Marked requests: 1 failed of 1");
        dashboard.find("#map-section").scrollIntoViewIfNeeded();
        page.clock().fastForward(6000);
        assertThat(dashboard.find("#map td[data-key=prices]")).hasAttribute("data-measured", "failed");
        dashboard.photograph("marked");

        shop.send("GET", PRODUCT, "", "X-Drill", token);
        dashboard.refresh();
        assertThat(dashboard.find("#drills").innerText())
                .contains("Stopped itself", "2 failed responses")
                .doesNotContain(token);
        assertThat(dashboard.find("#drill-message")).isEmpty();
    }

    private void drill(String dependency) {
        assertThat(shop.send("POST", "/actuator/drills/" + dependency, "{\"fault\": \"error\"}")
                        .status())
                .isEqualTo(200);
    }

    private List<String> running() {
        return shop.get("/actuator/drills").json().required("active").findValuesAsText("dependency");
    }
}
