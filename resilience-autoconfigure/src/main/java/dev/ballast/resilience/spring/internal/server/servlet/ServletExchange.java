package dev.ballast.resilience.spring.internal.server.servlet;

import dev.ballast.resilience.internal.scope.RequestScope;
import dev.ballast.resilience.internal.scope.Route;
import dev.ballast.resilience.spring.internal.server.inbound.HttpServerSupport;
import dev.ballast.resilience.spring.internal.server.inbound.ProblemResponse;
import dev.ballast.resilience.spring.internal.server.inbound.StaticResources;
import dev.ballast.resilience.spring.internal.server.shedding.HandlerRoute;
import dev.ballast.resilience.spring.internal.server.shedding.RequestSlot;
import jakarta.servlet.AsyncEvent;
import jakarta.servlet.AsyncListener;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.springframework.web.util.DisconnectedClientHelper;

/** One request, over all its dispatches. */
final class ServletExchange implements AsyncListener {

    private static final String ATTRIBUTE = ServletExchange.class.getName();

    private final HttpServerSupport support;
    private final RequestRoutes routes;
    private final RequestScope scope;
    private final HttpServletRequest request;
    private final OutcomeHeaderResponse response;
    private final String path;
    private volatile boolean broken;
    private volatile boolean finished;
    private volatile boolean stream;
    private volatile @Nullable RequestSlot slot;
    private volatile @Nullable HandlerRoute expected;

    ServletExchange(
            HttpServerSupport support,
            RequestRoutes routes,
            RequestScope scope,
            HttpServletRequest request,
            HttpServletResponse response) {
        this.support = support;
        this.routes = routes;
        this.scope = scope;
        this.path = request.getRequestURI();
        this.response = new OutcomeHeaderResponse(response, scope, support.outcomeHeaders());
        this.request = new ScopedRequest(request, this.response, scope);
        request.setAttribute(ATTRIBUTE, this);
    }

    /** Null for a request that is excluded. */
    static @Nullable ServletExchange of(ServletRequest request) {
        return request.getAttribute(ATTRIBUTE) instanceof ServletExchange exchange ? exchange : null;
    }

    RequestScope scope() {
        return scope;
    }

    HttpServletRequest request() {
        return request;
    }

    OutcomeHeaderResponse response() {
        return response;
    }

    /** Looked up once, since a request that is shed needs it twice. */
    HandlerRoute expected() {
        HandlerRoute found = routes.expectedFor(request);
        expected = found;
        return found;
    }

    /** It is settled when the first dispatch ends: later ones have attributes of their own, or a recycled request. */
    Route route() {
        return routes.of(request, response.getStatus(), expected);
    }

    /** The forward is about to replace the attributes. If nothing has matched yet, its target may be the route. */
    void forwarding(HttpServletRequest forwarded) {
        Route asked = routes.of(forwarded, response.getStatus(), expected);
        if (!asked.equals(Route.UNMATCHED)) {
            scope.routeTo(asked);
        }
    }

    void hold(RequestSlot claimed, boolean isStream) {
        stream = isStream;
        slot = claimed;
    }

    /**
     * A dispatch has returned without a response. A stream may never end, so its slot is freed now. Any other
     * response turns out to be a stream if something is flushed before the next dispatch, and counts as answered then.
     */
    void suspended() {
        RequestSlot held = slot;
        if (held != null) {
            response.onFlush(() -> held.answered(response.getStatus()));
            held.leftThread();
            if (stream || response.isCommitted()) {
                held.release();
            }
        }
    }

    void resumed() {
        response.onFlush(null);
        // A container may have dropped the headers on its way to the error page.
        response.updateHeaders(response.getStatus());
    }

    void refuse(ProblemResponse refusal) throws IOException {
        ProblemWriter.refuse(refusal, support.errorPages(), request, response);
    }

    /** For one of Ballast's exceptions from a filter or a plain servlet. Returns false if it is left to the container. */
    boolean answer(Throwable failure, ServletRequest current) {
        scope.handlerThrew(failure);
        boolean open = !finished && !response.isCommitted() && !current.isAsyncStarted();
        ProblemResponse problem = open ? support.problems().of(failure) : null;
        if (problem != null) {
            ProblemWriter.answer(problem, failure, request, response);
        }
        return problem != null;
    }

    /** An exception has left the filter chain, so the container will answer 500 or cut the response off. */
    void threw(Throwable failure) {
        if (!clientLeft(failure)) {
            broken = true;
            response.updateHeaders(HttpServletResponse.SC_INTERNAL_SERVER_ERROR);
        }
        finish();
    }

    void finish() {
        if (finished) {
            return;
        }
        finished = true;
        response.updateHeaders();
        int status = response.getStatus();
        boolean resource = StaticResources.served(request.getAttribute(RequestRoutes.HANDLER), path, status);
        RequestSlot held = slot;
        if (held != null && (resource || broken)) {
            held.release();
        } else if (held != null) {
            held.answered(status);
        }
        if (resource) {
            scope.close();
        } else {
            support.counter().answered(scope, broken ? 500 : status);
        }
    }

    @Override
    public void onComplete(AsyncEvent event) {
        finish();
    }

    /** Whoever handles the timeout chooses the status, and so the outcome. */
    @Override
    public void onTimeout(AsyncEvent event) {
        response.updateHeaders();
    }

    @Override
    public void onError(AsyncEvent event) {
        // Outside a dispatch, an I/O error can only come from the client's connection.
        Throwable failure = event.getThrowable();
        if (failure instanceof IOException && !response.isCommitted()) {
            support.counter().callerLeft(scope);
        }
    }

    @Override
    public void onStartAsync(AsyncEvent event) {
        event.getAsyncContext().addListener(this);
    }

    private boolean clientLeft(Throwable failure) {
        return response.isCommitted() && DisconnectedClientHelper.isClientDisconnectedException(failure);
    }
}
