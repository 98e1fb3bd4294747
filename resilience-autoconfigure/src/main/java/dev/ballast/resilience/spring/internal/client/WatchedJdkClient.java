package dev.ballast.resilience.spring.internal.client;

import jakarta.persistence.Version;
import java.io.IOException;
import java.io.InputStream;
import java.net.Authenticator;
import java.net.CookieHandler;
import java.net.ProxySelector;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandler;
import java.net.http.HttpResponse.BodySubscriber;
import java.net.http.HttpResponse.PushPromiseHandler;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.Flow.Subscription;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;

/** The JDK's client for one request, which records its history and takes hold of the body as soon as it begins. */
final class WatchedJdkClient extends HttpClient {

    private final HttpClient client;
    private final ResponseCloser closer;
    private final JdkHistory history;

    WatchedJdkClient(HttpClient client, ResponseCloser closer, JdkHistory history) {
        this.client = client;
        this.closer = closer;
        this.history = history;
    }

    @Override
    public <T> HttpResponse<T> send(HttpRequest request, BodyHandler<T> handler)
            throws IOException, InterruptedException {
        HttpResponse<T> response = client.send(history.watch(request), watched(handler));
        history.awaits(CompletableFuture.completedFuture(response));
        return response;
    }

    @Override
    public <T> CompletableFuture<HttpResponse<T>> sendAsync(HttpRequest request, BodyHandler<T> handler) {
        CompletableFuture<HttpResponse<T>> response = client.sendAsync(history.watch(request), watched(handler));
        history.awaits(response);
        return response;
    }

    @Override
    public <T> CompletableFuture<HttpResponse<T>> sendAsync(
            HttpRequest request, BodyHandler<T> handler, PushPromiseHandler<T> pushes) {
        CompletableFuture<HttpResponse<T>> response =
                client.sendAsync(history.watch(request), watched(handler), pushes);
        history.awaits(response);
        return response;
    }

    @Override
    public Optional<CookieHandler> cookieHandler() {
        return client.cookieHandler();
    }

    @Override
    public Optional<Duration> connectTimeout() {
        return client.connectTimeout();
    }

    @Override
    public Redirect followRedirects() {
        return client.followRedirects();
    }

    @Override
    public Optional<ProxySelector> proxy() {
        return client.proxy();
    }

    @Override
    public SSLContext sslContext() {
        return client.sslContext();
    }

    @Override
    public SSLParameters sslParameters() {
        return client.sslParameters();
    }

    @Override
    public Optional<Authenticator> authenticator() {
        return client.authenticator();
    }

    @Override
    public Version version() {
        return client.version();
    }

    @Override
    public Optional<Executor> executor() {
        return client.executor();
    }

    private <T> BodyHandler<T> watched(BodyHandler<T> handler) {
        return head -> {
            BodySubscriber<T> reader = handler.apply(head);
            if (!(reader instanceof InputStream stream)) {
                return new Body<>(reader, closer);
            }
            // The client hands any subscriber but its own to another thread, which costs more than all the policies.
            closer.closeWith(() -> closeQuietly(stream));
            return reader;
        };
    }

    private static void closeQuietly(InputStream stream) {
        try {
            stream.close();
        } catch (IOException ignored) {
            // The exchange is being aborted, and its caller is told why.
        }
    }

    private record Body<T>(BodySubscriber<T> reader, ResponseCloser closer) implements BodySubscriber<T> {

        @Override
        public void onSubscribe(Subscription subscription) {
            reader.onSubscribe(subscription);
            closer.closeWith(subscription::cancel);
        }

        @Override
        public void onNext(List<ByteBuffer> buffers) {
            reader.onNext(buffers);
        }

        @Override
        public void onError(Throwable failure) {
            reader.onError(failure);
        }

        @Override
        public void onComplete() {
            reader.onComplete();
        }

        @Override
        public CompletionStage<T> getBody() {
            return reader.getBody();
        }
    }
}
