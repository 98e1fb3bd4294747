package dev.ballast.sample;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.microsoft.playwright.Locator;
import java.time.Duration;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What the dashboard says of trouble that began before it was opened. The stubs fail for real, so none of it is a drill. */
@Tag("slow")
class DashboardHealthTest extends RunningShop {
    private static final String PRODUCT = "/products/sku-1";
    private static final String ROUTE = "GET /products/{sku}";

    @RegisterExtension
    final Chromium chromium = new Chromium();

    @Test
    void anOutageIsNamedAndOnlyAnAnswerEndsIt() {
        visit(200);
        shop.switchTo("error", "prices");
        visit(502);
        ballast.advance(Duration.ofSeconds(20));
        visit(502);
        shop.send("POST", "/actuator/drills/payment", "{\"fault\": \"error\"}");

        Dashboard dashboard = Dashboard.open(chromium, this, 1280, 860);
        Locator card = dashboard.card("prices");
        dashboard.assertHeadline("failing", "Failing: prices");
        assertThat(dashboard.condition("prices")).hasText("Failing");
        assertThat(card.innerText())
                .contains("Calls fail", "2 failed responses", ROUTE, "pricing team", "Open runbook")
                .containsPattern("for 2\\d s")
                .doesNotContain("Drill");
        assertThat(dashboard.route(ROUTE).innerText()).contains("2 failed of 3", "Failed by prices", "33.3%");
        dashboard.photograph("outage");

        shop.send("DELETE", "/actuator/drills/payment", "");
        shop.switchTo("ok", "prices");
        dashboard.refreshAfter(Duration.ofSeconds(100));
        dashboard.assertHeadline("failing", "Was failing: prices. No calls since");
        assertThat(card.innerText()).contains("No calls since", "Calls failed").containsPattern("for 2\\d s");
        assertThat(dashboard.condition("prices")).containsText("No calls since");
        assertThat(dashboard.find("#dependencies")).not().containsText("Healthy");
        assertThat(dashboard.find("#recent [data-failing]")).hasCount(0);
        assertThat(dashboard.find("#routes-section")).isHidden();
        dashboard.photograph("silence");

        visit(200);
        dashboard.refresh();
        dashboard.assertHeadline("degraded", "Recovering: prices");
        assertThat(dashboard.condition("prices")).hasText("Recovering");
        assertThat(card.innerText())
                .contains("Good answers since", "Calls failed")
                .doesNotContain("Failing");
        assertThat(shop.get("/actuator/degradations").json().at("/failing/0").has("answeringSince"))
                .isTrue();
        dashboard.photograph("recovering");

        ballast.advance(Duration.ofSeconds(6));
        visit(200);
        dashboard.refresh();
        dashboard.assertHeadline("ok", "Nothing is degraded");
        assertThat(dashboard.condition("prices")).hasText("Healthy");
        assertThat(dashboard.find("#recent [data-failing=prices]").innerText())
                .contains("Outage", "Failing for 2 min", "Calls failed")
                .doesNotContain("Drill");
        dashboard.photograph("healthy");

        dashboard.refreshAfter(Duration.ofSeconds(10));
        dashboard.assertHeadline("idle", "No calls since");
    }

    @Test
    void aNotFoundAfterAnOutageBlamesNobodyAndTheOutageLastedUntilItsFirstAnswer() {
        shop.switchTo("error", "prices");
        visit(502);
        shop.switchTo("ok", "prices");
        visit(200);
        ballast.advance(Duration.ofSeconds(6));
        visit(200);
        long failedBefore = failedCallsOf("catalog");
        assertThat(shop.get("/products/no-such").status()).isEqualTo(404);

        Dashboard dashboard = Dashboard.open(chromium, this, 1280, 860);
        dashboard.assertHeadline("degraded", "Answers again: prices");
        assertThat(dashboard.find("#active-section")).isHidden();
        assertThat(dashboard.find("#dependencies .dot.good")).hasCount(5);
        assertThat(dashboard.find("#recent [data-failing=prices]")).containsText(Pattern.compile("for [0-4] s"));
        assertThat(dashboard.find("[data-dependency=catalog] [data-label=Failed]"))
                .hasText(String.valueOf(failedBefore));
        assertThat(dashboard.find("[data-dependency=catalog] [data-label^=Said]"))
                .not()
                .hasText("0");

        dashboard.refreshAfter(Duration.ofSeconds(20));
        dashboard.assertHeadline("degraded", "Responses failed in the last minute: prices");

        shop.switchTo("error", "prices", "reviews");
        visit(502);
        dashboard.refresh();
        assertThat(dashboard.find("#traffic").innerText())
                .contains("Degraded: reviews", "counts only as failed")
                .doesNotContain("none degraded");
    }

    @Test
    void aDependencyThatIsStaleForSomeAndFailsOthersHasOneCardWhichFitsAPhone() {
        visit(200);
        shop.switchTo("error", "catalog", "reviews");
        visit(200);
        assertThat(shop.get("/products/sku-2").status()).isEqualTo(502);

        Dashboard dashboard = Dashboard.open(chromium, this, 320, 1400);
        dashboard.assertHeadline("failing", "Failing: catalog");
        assertThat(dashboard.find("#active h3")).hasText(new String[] {"catalog", "reviews"});
        assertThat(dashboard.card("catalog").innerText()).contains("Failing", "Stale", "1 failed response");
        assertThat(dashboard.route(ROUTE).innerText())
                .contains("1 failed, 1 degraded of 3", "Degraded by catalog, reviews");
        assertThat(dashboard.page().evaluate("document.documentElement.scrollWidth"))
                .isEqualTo(320);
        assertThat(dashboard.find("[data-sli=availability] .burn dd").first()).containsText("333×");
        assertThat(dashboard.mostLinesOf(".burn dd")).isOne();
        dashboard.photograph("phone");
    }

    /** As the page counts them. A reset keeps the counts of calls. */
    private long failedCallsOf(String dependency) {
        JsonNode row = shop.get("/actuator/ballast/state")
                .json()
                .required("dependencies")
                .valueStream()
                .filter(each -> each.path("name").asText().equals(dependency))
                .findFirst()
                .orElseThrow();
        return row.at("/state/calls/failure").asLong()
                + row.at("/state/calls/rejected").asLong()
                - row.required("saidNo").asLong();
    }

    private void visit(int status) {
        assertThat(shop.get(PRODUCT).status()).isEqualTo(status);
        // A response is counted just after it was sent, and the clock must not move before that.
        inFlight.awaitNone();
    }
}
