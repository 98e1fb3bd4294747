package dev.ballast.sample;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Tag("slow")
class RunbooksTest extends RunningShop {
    @RegisterExtension
    final Chromium chromium = new Chromium();

    @Test
    void theDashboardLeadsToTheRunbookOfEachServiceOnAnyPort() {
        ballast.fail("reviews");
        shop.get("/products/sku-1");
        Page dashboard = chromium.open(shop.url("/actuator/ballast"), 1280, 860);

        Page runbook = dashboard
                .context()
                .waitForPage(() -> dashboard.locator("a.runbook").first().click());
        assertThat(runbook.locator(":target h2")).hasText("Reviews are failing");

        JsonNode services = shop.get("/actuator/criticality").json().required("dependencies");
        assertThat(services).hasSize(6);
        for (JsonNode service : services) {
            runbook.navigate(shop.url(service.required("runbook").asText()));
            Locator section = runbook.locator(":target");
            assertThat(section)
                    .containsText("Owner: " + service.required("owner").asText());
            assertThat(section)
                    .containsText("set the " + service.required("name").asText() + " switch");
        }
    }

    @Test
    void whatOnlyLooksLikeAPathIsNoLink() {
        Map.of("reviews", "//127.0.0.1/a", "personalization", "/\\\\127.0.0.1/b")
                .forEach((name, runbook) -> {
                    shop.send(
                            "POST",
                            "/actuator/resilience/" + name,
                            "{\"setting\": \"runbook\", \"value\": \"" + runbook + "\"}");
                    ballast.fail(name);
                });
        shop.get("/products/sku-1");

        Page dashboard = chromium.open(shop.url("/actuator/ballast"), 1280, 860);

        assertThat(dashboard.locator("#active")).containsText("Runbook: //127.0.0.1/a");
        assertThat(dashboard.locator("#active")).containsText("Runbook: /\\127.0.0.1/b");
        assertThat(dashboard.locator("a.runbook")).hasCount(0);
    }
}
