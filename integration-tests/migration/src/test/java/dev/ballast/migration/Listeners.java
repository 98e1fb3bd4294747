package dev.ballast.migration;

import static org.awaitility.Awaitility.await;

import dev.ballast.migration.harness.Answer;
import dev.ballast.migration.harness.Side;
import dev.ballast.resilience.Ballast;
import dev.ballast.resilience.spring.RetryEvent;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.springframework.context.event.EventListener;
import org.springframework.resilience.retry.MethodRetryEvent;
import org.springframework.retry.RetryCallback;
import org.springframework.retry.RetryContext;
import org.springframework.retry.RetryListener;

/** Notes the failures that each library tells its listeners of. */
class Listeners implements RetryListener {

    private record Heard(String source, int attempt, Throwable failure) {}

    private final Queue<Heard> heard = new ConcurrentLinkedQueue<>();
    private int markers;
    volatile Throwable closedWith;

    /** The failed attempts of one call that are heard of, each with its number. */
    static List<String> failuresHeard(Side side, Answer... script) {
        Listeners listeners = side.bean(Listeners.class);
        if (side.isBallast()) {
            listeners.catchUp(side); // Other tests may have filled the queue of events.
        }
        side.call(script);
        if (side.isBallast()) {
            listeners.catchUp(side);
        }
        return listeners.from(side.name()).stream()
                .map(each -> each.attempt + " " + each.failure.getClass().getSimpleName())
                .toList();
    }

    @EventListener
    void on(RetryEvent event) {
        note(event.dependency(), event.attempt() - 1, event.failure());
    }

    @EventListener
    void on(MethodRetryEvent event) {
        String source = event.getMethod().getDeclaringClass().getSimpleName();
        if (source.equals("EventOld") && !event.isRetryAborted()) {
            note(source, from(source).size() + 1, event.getFailure());
        }
    }

    @Override
    public <T, E extends Throwable> void onError(RetryContext context, RetryCallback<T, E> work, Throwable failure) {
        note(work.getLabel(), context.getRetryCount(), failure);
    }

    @Override
    public <T, E extends Throwable> void close(RetryContext context, RetryCallback<T, E> work, Throwable failure) {
        closedWith = failure;
    }

    private void note(String source, int attempt, Throwable failure) {
        heard.add(new Heard(source, attempt, failure));
    }

    private List<Heard> from(String name) {
        String wanted = name.toLowerCase(Locale.ROOT);
        return heard.stream()
                .filter(each -> each.source.toLowerCase(Locale.ROOT).contains(wanted))
                .toList();
    }

    /** Ballast's events come in order, so all earlier ones have come when that of a new retry has. */
    private void catchUp(Side side) {
        String later = "later" + ++markers;
        var guard = side.bean(Ballast.class).<String>guard(later).retry().build();
        await().pollInSameThread().pollInterval(Duration.ofMillis(5)).until(() -> {
            side.calledBy(() -> guard.call(side.remote()::call)).call(Answer.DOWN, Answer.OK);
            return !from(later).isEmpty();
        });
    }
}
