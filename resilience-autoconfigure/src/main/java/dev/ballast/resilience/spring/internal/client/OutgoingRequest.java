package dev.ballast.resilience.spring.internal.client;

import dev.ballast.resilience.internal.scope.Effect;
import dev.ballast.resilience.internal.scope.Frame;
import dev.ballast.resilience.internal.scope.RepeatableScope;
import java.net.URI;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;
import org.springframework.util.DigestUtils;

/**
 * A request as the application made it, on its way through interceptors, filters or a load balancer. These may send it
 * several times, or rewritten, and each time is an {@link Exchange} of the call. Whatever else they do, such as fetching
 * a token, runs in {@link #scope()} and is no effect of the call.
 */
public final class OutgoingRequest {

    private static final int MOST_DETOURS = 16;

    private final Frame frame;
    private final String method;
    private final URI uri;
    private final byte @Nullable [] body;
    private final RepeatableScope scope;
    private final List<Exchange> detours = new CopyOnWriteArrayList<>();
    private volatile @Nullable SentWrite lastWrite;

    /** The body is null if it is not at hand. */
    public OutgoingRequest(Frame frame, String method, URI uri, byte @Nullable [] body) {
        this.frame = frame;
        this.method = method;
        this.uri = uri;
        this.body = body;
        this.scope = new RepeatableScope(frame, this);
    }

    /** The writes whose interceptors are running around a frame, innermost first. */
    static List<OutgoingRequest> writesAround(Frame at) {
        return RepeatableScope.purposesAround(at, OutgoingRequest.class).stream()
                .filter(request -> Exchange.isWrite(request.method))
                .toList();
    }

    /** On Spring 6, a second request down one chain skips the remaining interceptors, so it is known only by its path. */
    static void readingAround(Frame at, String method, URI target) {
        RepeatableScope.purposesAround(at, OutgoingRequest.class).stream()
                .filter(request ->
                        request.method.equals(method) && pathOf(request.uri).equals(pathOf(target)))
                .forEach(OutgoingRequest::reading);
    }

    /** The frame for its interceptors. */
    public Frame scope() {
        return scope;
    }

    /** Its interceptors have finished. */
    public void close() {
        scope.close();
    }

    /** The frame in which to send it: the application's, unless an interceptor has opened one of its own around it. */
    public Frame frameForSending(@Nullable Frame current) {
        return current == null || current == scope || !Effect.within(current, scope) ? frame : current;
    }

    /** The frame in which the application made it. */
    Frame frame() {
        return frame;
    }

    /**
     * Whether a write that one of its interceptors makes through another client is this very request, sent again or to
     * another address. In doubt it is.
     */
    boolean isRepeatedBy(URI other, String digest) {
        String path = pathOf(uri);
        String otherPath = pathOf(other);
        boolean prefixed = Math.min(path.length(), otherPath.length()) > 1
                && (path.endsWith(otherPath) || otherPath.endsWith(path));
        return prefixed
                || path.equals(otherPath)
                || (body != null
                        && body.length > 0
                        && DigestUtils.md5DigestAsHex(body).equals(digest));
    }

    /**
     * Notes a write that went down its own chain of interceptors. If the application asked for no write and this one has
     * another path, it is either the request rewritten or a detour, and only {@link #reading()} can tell.
     */
    boolean mayBeDetour(Exchange write, URI target) {
        return !Exchange.isWrite(method)
                && !pathOf(uri).equals(pathOf(target))
                && detours.size() < MOST_DETOURS
                && detours.add(write);
    }

    /** The request that the application asked for is being sent, so the writes before it were on the way to it. */
    void reading() {
        detours.forEach(Exchange::noEffect);
        detours.clear();
    }

    /** The key with which an equal request was last sent for this one, if any. */
    @Nullable
    String keyOfRepeat(Object request) {
        SentWrite last = lastWrite;
        return last != null && last.request.equals(request) ? last.key : null;
    }

    void sentWithKey(Object request, String key) {
        lastWrite = new SentWrite(request, key);
    }

    private static String pathOf(URI uri) {
        return Objects.toString(uri.getRawPath(), "");
    }

    private record SentWrite(Object request, String key) {}
}
