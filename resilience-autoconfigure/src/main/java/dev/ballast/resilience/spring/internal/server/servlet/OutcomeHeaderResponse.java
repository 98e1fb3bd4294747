package dev.ballast.resilience.spring.internal.server.servlet;

import dev.ballast.resilience.internal.scope.Degradation;
import dev.ballast.resilience.internal.scope.RequestScope;
import dev.ballast.resilience.spring.internal.method.exchange.WriteCountingResponse;
import dev.ballast.resilience.spring.internal.server.inbound.OutcomeHeaders;
import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.http.Cookie;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Brings the {@link OutcomeHeaders} up to date before everything that may commit the response. Servlets have no hook
 * for the commit itself, and only the container knows which write will fill its buffer. Since it sees every write, it
 * also counts them.
 */
final class OutcomeHeaderResponse extends RedirectAwareResponse implements WriteCountingResponse {

    private final RequestScope scope;
    private final OutcomeHeaders outcomeHeaders;

    // What the headers were last made from, so that a body written byte by byte does not remake them each time.
    private @Nullable List<Degradation> writtenDegradations;
    private boolean writtenRetriesSpent;

    private volatile @Nullable Runnable onFlush;
    private @Nullable OutcomeHeaderStream stream;
    private @Nullable OutcomeHeaderWriter writer;

    // Read by whoever learns that an attempt has ended, which makes the attempt's changes visible.
    private long writes;
    private long addedHeaders;

    OutcomeHeaderResponse(HttpServletResponse response, RequestScope scope, OutcomeHeaders outcomeHeaders) {
        super(response);
        this.scope = scope;
        this.outcomeHeaders = outcomeHeaders;
    }

    @Override
    public long writes() {
        return writes;
    }

    @Override
    public long addedHeaders() {
        return addedHeaders;
    }

    @Override
    public boolean outputTaken() {
        return stream != null || writer != null;
    }

    /** Only a reset frees the choice between stream and writer, so all else is put back after one. */
    @Override
    public void releaseOutput() {
        HttpServletResponse target = (HttpServletResponse) getResponse();
        if (target.isCommitted()) {
            return;
        }
        int status = target.getStatus();
        String encoding = target.getCharacterEncoding();
        Map<String, List<String>> headers = new LinkedHashMap<>();
        for (String name : target.getHeaderNames()) {
            if (!name.equalsIgnoreCase("Content-Type") && !name.equalsIgnoreCase("Content-Disposition")) {
                headers.put(name, List.copyOf(target.getHeaders(name)));
            }
        }
        reset();
        target.setStatus(status);
        if (encoding != null && !encoding.equalsIgnoreCase(target.getCharacterEncoding())) {
            target.setCharacterEncoding(encoding);
        }
        headers.forEach((name, values) -> {
            values.stream().limit(1).forEach(first -> target.setHeader(name, first));
            values.stream().skip(1).forEach(further -> target.addHeader(name, further));
        });
    }

    /** Counts a write, and sets the headers if they are out of date. */
    void updateHeaders() {
        writes++;
        if (OutcomeHeaders.areNeeded(scope) && !upToDate()) {
            updateHeaders(getStatus());
        }
    }

    void updateHeaders(int status) {
        writes++;
        if (OutcomeHeaders.areNeeded(scope) && !isCommitted()) {
            writtenDegradations = scope.degradations();
            writtenRetriesSpent = scope.retriesSpent();
            outcomeHeaders.write(scope, status, ((HttpServletResponse) getResponse())::setHeader);
        }
    }

    IOException clientFailed(IOException failure) {
        return scope.clientFailed(failure);
    }

    void onFlush(@Nullable Runnable action) {
        onFlush = action;
    }

    void flushed() {
        Runnable action = onFlush;
        if (action != null) {
            action.run();
        }
    }

    private boolean upToDate() {
        return scope.degradations().equals(writtenDegradations) && scope.retriesSpent() == writtenRetriesSpent;
    }

    @Override
    public ServletOutputStream getOutputStream() throws IOException {
        ServletOutputStream target = super.getOutputStream();
        if (stream == null || stream.target != target) {
            stream = new OutcomeHeaderStream(target, this);
        }
        return stream;
    }

    @Override
    public PrintWriter getWriter() throws IOException {
        PrintWriter target = super.getWriter();
        if (writer == null || writer.target != target) {
            writer = new OutcomeHeaderWriter(target, this);
        }
        return writer;
    }

    @Override
    public void flushBuffer() throws IOException {
        updateHeaders();
        try {
            super.flushBuffer();
        } catch (IOException e) {
            throw clientFailed(e);
        }
        flushed();
    }

    @Override
    public void sendError(int status) throws IOException {
        updateHeaders(status);
        super.sendError(status);
    }

    @Override
    public void sendError(int status, String message) throws IOException {
        updateHeaders(status);
        super.sendError(status, message);
    }

    @Override
    protected void beforeRedirect(int status, boolean clearBuffer) {
        updateHeaders(status);
    }

    /** A length that has already been written commits the response. */
    @Override
    public void setContentLength(int length) {
        updateHeaders();
        super.setContentLength(length);
    }

    @Override
    public void setContentLengthLong(long length) {
        updateHeaders();
        super.setContentLengthLong(length);
    }

    @Override
    public void setStatus(int status) {
        writtenDegradations = null;
        if (status >= SC_MULTIPLE_CHOICES) {
            writes++;
        }
        super.setStatus(status);
    }

    @Override
    public void setHeader(String name, String value) {
        beforeHeader(name);
        if (!OutcomeHeaders.isReportedAlready(scope, name)) {
            super.setHeader(name, value);
        }
    }

    @Override
    public void addHeader(String name, String value) {
        beforeHeader(name);
        addedHeaders++;
        if (!OutcomeHeaders.isReportedAlready(scope, name)) {
            super.addHeader(name, value);
        }
    }

    @Override
    public void addIntHeader(String name, int value) {
        addedHeaders++;
        super.addIntHeader(name, value);
    }

    @Override
    public void addDateHeader(String name, long value) {
        addedHeaders++;
        super.addDateHeader(name, value);
    }

    @Override
    public void addCookie(Cookie cookie) {
        addedHeaders++;
        super.addCookie(cookie);
    }

    @Override
    public void reset() {
        writtenDegradations = null;
        super.reset();
        stream = null;
        writer = null;
    }

    private void beforeHeader(String name) {
        if ("Content-Length".equalsIgnoreCase(name)) {
            updateHeaders();
        } else {
            writtenDegradations = null;
        }
    }
}
