package dev.ballast.resilience.spring.internal.client.reactive;

import dev.ballast.resilience.internal.scope.Frame;
import java.util.function.Supplier;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Mono;

/** Work for a frame. It is in the subscriber's context, and on the thread while the work is assembled and subscribed to. */
final class SubscribedIn<T> extends Mono<T> {

    private final Frame frame;
    private final Mono<T> work;

    private SubscribedIn(Frame frame, Mono<T> work) {
        this.frame = frame;
        this.work = work;
    }

    static <T> Mono<T> frame(Frame frame, Supplier<Mono<T>> work) {
        return new SubscribedIn<>(frame, Mono.defer(work)).contextWrite(context -> context.put(Frame.KEY, frame));
    }

    @Override
    public void subscribe(CoreSubscriber<? super T> subscriber) {
        Frame before = Frame.swap(frame);
        try {
            work.subscribe(subscriber);
        } finally {
            Frame.swap(before);
        }
    }
}
