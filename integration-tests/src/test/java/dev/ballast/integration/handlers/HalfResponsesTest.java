package dev.ballast.integration.handlers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.integration.app.Scenario;
import dev.ballast.resilience.annotation.Degradable;
import dev.ballast.resilience.annotation.Dependency;
import dev.ballast.resilience.annotation.Hedged;
import dev.ballast.resilience.annotation.Idempotent;
import dev.ballast.resilience.annotation.Retryable;
import dev.ballast.resilience.annotation.TimeLimit;
import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpServletResponseWrapper;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.net.ConnectException;
import java.net.http.HttpResponse;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.test.web.server.LocalServerPort;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.filter.ShallowEtagHeaderFilter;
import org.springframework.web.servlet.mvc.method.annotation.ResponseBodyEmitter;

/** A handler that has used its request or response is neither run again nor answered for. Each fails on its first run. */
@Scenario
class HalfResponsesTest {

    private final Job job = new Job();
    private Client client;

    @BeforeEach
    void connect(@LocalServerPort int port) {
        client = new Client(port);
    }

    @AfterEach
    void close() {
        job.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "retry/flush",
                "retry/buffer",
                "retry/add-header",
                "retry/error-status",
                "etag/buffer",
                "captured/buffer",
                "keyed/buffer",
                "injected",
                "read",
                "keyed-read",
                "emitter"
            })
    void whatHasBeenUsedIsNotRunAgain(String path) {
        HttpResponse<String> response = client.post("half/" + path, job, "body");

        assertThat(job.runs).hasValue(1);
        assertThat(response.body()).endsWith("failed").doesNotContain("tail");
    }

    @ParameterizedTest
    @CsvSource({
        "retry/nothing,tail",
        "retry/set-header,tail",
        "retry/take-writer,tail",
        "etag/nothing,tail",
        "keyed/nothing,tail",
        "bound,body",
        "future,tail"
    })
    void whatIsUntouchedIsRetried(String path, String body) {
        assertThat(client.post("half/" + path, job, "body").body()).isEqualTo(body);
        assertThat(job.runs).hasValue(2);
    }

    @ParameterizedTest
    @CsvSource({
        "fallback/nothing,fallback",
        "fallback/add-header,fallback",
        "fallback/buffer,failed",
        "fallback/flush,'head,failed'",
        "writer/nothing,fallback",
        "writer/buffer,failed"
    })
    void aFallbackAnswersOnlyIfNothingWasWritten(String path, String body) {
        assertThat(client.get("half/" + path, job).body()).isEqualTo(body);
    }

    @Test
    void aHandlerWithAResponseIsNotHedged() {
        assertThat(client.get("half/hedged", job).body()).isEqualTo("tail");
        assertThat(job.runs).hasValue(1);
    }

    @Test
    void aHandlerWithARequestThatHasNoBodyIsHedged() {
        assertThat(client.get("half/hedged-reader", job).body()).isEqualTo("second");
    }

    @Test
    void noRetryRunsBesideAnAttemptThatStillHasTheResponse() {
        assertThat(client.get("half/isolated", job).statusCode()).isEqualTo(504);
        assertThat(job.runs.get()).isLessThanOrEqualTo(1);
    }
}

@RestController
@RequestMapping("/handlers/half")
@Dependency("handlers-half")
class HalfResponses {

    private final HttpServletResponse injected;
    private final Emitting emitting;

    HalfResponses(HttpServletResponse injected, Emitting emitting) {
        this.injected = injected;
        this.emitting = emitting;
    }

    static void failOnce(String id) {
        if (Job.run(id).runs.get() == 1) {
            throw new UncheckedIOException(new ConnectException("refused"));
        }
    }

    private static void answer(String first, String id, HttpServletResponse response) throws IOException {
        switch (first) {
            case "buffer" -> response.getWriter().write("head,");
            case "flush" -> {
                response.getWriter().write("head,");
                response.flushBuffer();
            }
            case "add-header" -> response.addHeader("X-Tag", "a");
            case "set-header" -> response.setHeader("X-Tag", "a");
            case "error-status" -> response.setStatus(502);
            case "take-writer" -> response.getWriter();
            default -> {}
        }
        failOnce(id);
        response.getWriter().write("tail");
    }

    @Retryable(baseDelay = "1ms")
    @RequestMapping({"/retry/{first}", "/etag/{first}", "/captured/{first}"})
    void retry(@PathVariable("first") String first, @RequestParam("job") String id, HttpServletResponse response)
            throws IOException {
        answer(first, id, response);
    }

    @Idempotent
    @Retryable(baseDelay = "1ms")
    @RequestMapping("/keyed/{first}")
    void keyed(@PathVariable("first") String first, @RequestParam("job") String id, HttpServletResponse response)
            throws IOException {
        answer(first, id, response);
    }

    @Retryable(baseDelay = "1ms")
    @RequestMapping("/injected")
    void injected(@RequestParam("job") String id) throws IOException {
        answer("buffer", id, injected);
    }

    @Retryable(baseDelay = "1ms")
    @RequestMapping("/read")
    String read(@RequestParam("job") String id, HttpServletRequest request) throws IOException {
        request.getInputStream().read();
        failOnce(id);
        return "tail";
    }

    @Idempotent
    @Retryable(baseDelay = "1ms")
    @RequestMapping("/keyed-read")
    String keyedRead(@RequestParam("job") String id, HttpServletRequest request) throws IOException {
        return read(id, request);
    }

    @Retryable(baseDelay = "1ms")
    @RequestMapping("/bound")
    String bound(@RequestParam("job") String id, @RequestBody String body, HttpServletRequest request) {
        failOnce(id);
        return body;
    }

    /** Spring sets the status, and Spring Security its headers, while the first attempt runs. */
    @Retryable(baseDelay = "1ms")
    @ResponseStatus(HttpStatus.CREATED)
    @RequestMapping("/future")
    CompletableFuture<String> future(@RequestParam("job") String id, HttpServletResponse response) {
        return Job.of(id).atWork.thenApply(suspended -> {
            failOnce(id);
            return "tail";
        });
    }

    @RequestMapping("/emitter")
    ResponseBodyEmitter emitter(@RequestParam("job") String id) throws IOException {
        ResponseBodyEmitter emitter = new ResponseBodyEmitter();
        try {
            emitting.send(id, emitter);
        } catch (UncheckedIOException e) {
            emitter.send("failed");
        }
        emitter.complete();
        return emitter;
    }

    @Degradable(fallback = "substitute")
    @RequestMapping("/fallback/{first}")
    void fallback(@PathVariable("first") String first, @RequestParam("job") String id, HttpServletResponse response)
            throws IOException {
        answer(first, id, response);
    }

    @Degradable(fallback = "substitute")
    @RequestMapping("/writer/{first}")
    void writer(@PathVariable("first") String first, @RequestParam("job") String id, Writer out) throws IOException {
        if (first.equals("buffer")) {
            out.write("head,");
        }
        failOnce(id);
    }

    private void substitute() throws IOException {
        injected.getWriter().write("fallback");
    }

    @Hedged(after = "1ms")
    @RequestMapping("/hedged")
    void hedged(@RequestParam("job") String id, HttpServletResponse response) throws IOException {
        Job.run(id).work.completeOnTimeout("", 100, TimeUnit.MILLISECONDS).join();
        response.getWriter().write("tail");
    }

    @Hedged(after = "1ms")
    @RequestMapping("/hedged-reader")
    String hedgedReader(@RequestParam("job") String id, HttpServletRequest request) {
        Job job = Job.of(id);
        return job.runs.incrementAndGet() == 1 ? job.work.join() : "second";
    }

    @Retryable(baseDelay = "1ms")
    @TimeLimit(attempt = "100ms", isolate = true)
    @RequestMapping("/isolated")
    void isolated(@RequestParam("job") String id, HttpServletResponse response) {
        Job.run(id).work.join();
    }

    @ExceptionHandler
    void failed(UncheckedIOException failure, HttpServletResponse response) throws IOException {
        response.getWriter().write("failed");
    }

    @Component
    static class Emitting {

        @Retryable(baseDelay = "1ms")
        void send(String id, ResponseBodyEmitter emitter) throws IOException {
            emitter.send("head,");
            failOnce(id);
            emitter.send("tail");
        }
    }

    /** Filters that keep what a handler writes from the container. */
    @Configuration
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
    static class Buffering {

        @Bean
        FilterRegistrationBean<Filter> handlersEtags() {
            return on("/handlers/half/etag/*", new ShallowEtagHeaderFilter());
        }

        @Bean
        FilterRegistrationBean<Filter> handlersCapture() {
            return on("/handlers/half/captured/*", (request, response, chain) -> {
                StringWriter captured = new StringWriter();
                chain.doFilter(request, new HttpServletResponseWrapper((HttpServletResponse) response) {
                    @Override
                    public PrintWriter getWriter() {
                        return new PrintWriter(captured);
                    }
                });
                response.getWriter().write(captured.toString());
            });
        }

        private static FilterRegistrationBean<Filter> on(String pattern, Filter filter) {
            FilterRegistrationBean<Filter> registration = new FilterRegistrationBean<>(filter);
            registration.addUrlPatterns(pattern);
            registration.setOrder(1);
            return registration;
        }
    }
}
