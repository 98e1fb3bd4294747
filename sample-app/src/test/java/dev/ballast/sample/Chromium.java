package dev.ballast.sample;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserContext;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Playwright;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import com.microsoft.playwright.options.ScreenshotAnimations;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** The installed Chromium, started once and confined to loopback. A script error or a CSP violation fails the test. */
final class Chromium implements BeforeEachCallback, AfterEachCallback {
    private static final int OLDEST_NODE = 20;
    private static final double PATIENCE_MILLIS = 30_000;
    private static final Path SCREENSHOTS = Path.of(System.getProperty("screenshots", "target/screenshots"));

    private record Running(Playwright playwright, Browser browser) implements ExtensionContext.Store.CloseableResource {
        @Override
        public void close() {
            playwright.close();
        }
    }

    private final List<BrowserContext> windows = new ArrayList<>();
    private final List<String> errors = new ArrayList<>();
    private Browser browser;

    @Override
    public void beforeEach(ExtensionContext context) throws IOException {
        Path chromium = Programs.required("chromium");
        Path node = node();
        browser = context.getRoot()
                .getStore(ExtensionContext.Namespace.GLOBAL)
                .getOrComputeIfAbsent(Running.class, key -> start(chromium, node), Running.class)
                .browser();
    }

    @Override
    public void afterEach(ExtensionContext context) {
        windows.forEach(BrowserContext::close);
        assertThat(errors).isEmpty();
    }

    Page open(String url, int width, int height) {
        BrowserContext window = browser.newContext(
                new Browser.NewContextOptions().setViewportSize(width, height).setLocale("en-GB"));
        windows.add(window);
        Page page = window.newPage();
        page.onPageError(errors::add);
        page.onConsoleMessage(message -> {
            if (message.text().contains("Content Security Policy")) {
                errors.add(message.text());
            }
        });
        page.navigate(url);
        return page;
    }

    /** The test can then bring the page's timers forward, and need not wait for a refresh. */
    Page openWithClock(String url, int width, int height) {
        Page page = open("about:blank", width, height);
        page.clock().install();
        page.navigate(url);
        return page;
    }

    static void photograph(Page page, String name) {
        page.screenshot(new Page.ScreenshotOptions()
                .setPath(SCREENSHOTS.resolve(name + ".png"))
                .setFullPage(true)
                .setAnimations(ScreenshotAnimations.DISABLED));
    }

    private static Path node() throws IOException {
        Path node = Programs.required("node");
        Process process = new ProcessBuilder(node.toString(), "--version").start();
        String version = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8).strip();
        return Integer.parseInt(version.substring(1, version.indexOf('.'))) >= OLDEST_NODE
                ? node
                : Programs.missing("Playwright needs Node.js " + OLDEST_NODE + " or later, not " + version);
    }

    private static Running start(Path chromium, Path node) {
        PlaywrightAssertions.setDefaultAssertionTimeout(PATIENCE_MILLIS);
        Playwright playwright = Playwright.create(new Playwright.CreateOptions()
                .setEnv(Map.of("PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "1", "PLAYWRIGHT_NODEJS_PATH", node.toString())));
        try {
            BrowserType.LaunchOptions options = new BrowserType.LaunchOptions()
                    .setExecutablePath(chromium)
                    .setArgs(List.of(
                            "--disable-background-networking",
                            "--disable-gpu",
                            "--no-proxy-server",
                            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"));
            return new Running(playwright, playwright.chromium().launch(options));
        } catch (RuntimeException e) {
            playwright.close();
            throw e;
        }
    }
}
