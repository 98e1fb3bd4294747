package dev.ballast.sample;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;

/** The dashboard's panel of one dependency. */
record Panel(Page page) {

    static Panel open(Page dashboard, String dependency) {
        assertThat(dashboard.locator("#updated")).not().isEmpty();
        Locator more = dashboard.locator("#more-dependencies[aria-expanded=false]");
        if (more.isVisible()) {
            more.click();
        }
        dashboard
                .locator("#dependencies")
                .getByText(dependency, new Locator.GetByTextOptions().setExact(true))
                .click();
        assertThat(dashboard.locator("#details-content")).isVisible();
        return new Panel(dashboard);
    }

    void override(String setting, String value) {
        page.selectOption("#override-setting", setting);
        page.fill("#override-value", value);
        page.press("#override-value", "Enter");
    }

    Locator message() {
        return page.locator("#details-message");
    }
}
