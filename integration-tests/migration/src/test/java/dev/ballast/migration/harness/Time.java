package dev.ballast.migration.harness;

import static net.bytebuddy.matcher.ElementMatchers.any;
import static net.bytebuddy.matcher.ElementMatchers.named;

import dev.ballast.resilience.Registration;
import dev.ballast.resilience.internal.time.ContextCarrier;
import dev.ballast.resilience.internal.time.Platform;
import dev.ballast.resilience.internal.time.RandomSource;
import dev.ballast.resilience.internal.time.VirtualTime;
import io.github.resilience4j.retry.internal.RetryImpl;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.agent.ByteBuddyAgent;
import net.bytebuddy.asm.MemberSubstitution;
import net.bytebuddy.dynamic.loading.ClassReloadingStrategy;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;
import reactor.core.Disposable;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/** One virtual clock for all four libraries and Reactor. It moves only when the test's thread waits. */
public final class Time {

    private static final VirtualTime TIME = new VirtualTime();
    private static final Thread TEST_THREAD = Thread.currentThread();
    private static final Set<Thread> DUE = ConcurrentHashMap.newKeySet();

    static {
        RetryImpl.setSleepFunction(Time::sleep);
        Schedulers.setFactory(new Schedulers.Factory() {
            @Override
            public Scheduler newParallel(int parallelism, ThreadFactory threads) {
                return new ReactorTimer();
            }
        });
        // These classes cannot be given a sleeper or a clock from a row, so their calls of the JDK are pointed at this
        // class.
        ByteBuddyAgent.install();
        redirect("org.springframework.core.retry.RetryTemplate");
        redirect("org.springframework.retry.backoff.ThreadWaitSleeper");
        redirect("org.springframework.retry.policy.TimeoutRetryPolicy$TimeoutRetryContext");
        redirect("org.springframework.retry.policy.CircuitBreakerRetryPolicy$CircuitBreakerRetryContext");
        redirect("io.github.resilience4j.ratelimiter.internal.AtomicRateLimiter");
    }

    private Time() {}

    public static void sleep(long millis) {
        TIME.advance(Duration.ofMillis(millis));
    }

    static void sleepUnlessInterrupted(long millis) throws InterruptedException {
        TIME.sleep(TimeUnit.MILLISECONDS.toNanos(millis));
    }

    public static void parkNanos(long nanos) {
        TIME.advance(Duration.ofNanos(nanos));
    }

    public static long currentTimeMillis() {
        return TIME.now().toEpochMilli();
    }

    public static long nanoTime() {
        return TIME.nanoTime();
    }

    static long millisSince(long nanoTime) {
        return Math.round((nanoTime() - nanoTime) / 1e6);
    }

    /** Lets time pass until the future is done, or ten minutes have gone. */
    static void passUntil(CompletableFuture<?> done) throws InterruptedException {
        TIME.await(done, TimeUnit.MINUTES.toNanos(10));
    }

    public static Clock clock() {
        return new Clock() {
            @Override
            public Instant instant() {
                return TIME.now();
            }

            @Override
            public ZoneId getZone() {
                return ZoneOffset.UTC;
            }

            @Override
            public Clock withZone(ZoneId zone) {
                throw new UnsupportedOperationException();
            }
        };
    }

    static Platform platform() {
        Executor inPlace = Runnable::run;
        Executor isolated = task -> new Thread(task, "isolated").start();
        return new Platform(
                TIME, Time::await, TIME, RandomSource.seeded(1), isolated, inPlace, inPlace, ContextCarrier.NONE);
    }

    private static boolean await(CompletableFuture<?> signal, long nanos) throws InterruptedException {
        if (Thread.currentThread() == TEST_THREAD) {
            return TIME.await(signal, nanos);
        }
        CountDownLatch over = new CountDownLatch(1);
        signal.whenComplete((value, failure) -> over.countDown());
        Thread waiter = Thread.currentThread();
        try (Registration timer = TIME.schedule(nanos, () -> {
            DUE.add(waiter);
            over.countDown();
        })) {
            over.await();
        }
        return signal.isDone();
    }

    /** Whether the thread's wait has run out, and the thread has yet to end. */
    static boolean isDue(Thread thread) {
        return DUE.contains(thread) && thread.isAlive();
    }

    private static void redirect(String className) {
        Class<?> type = ClassUtils.resolveClassName(className, null);
        var changed = new ByteBuddy().redefine(type);
        for (String name : new String[] {"sleep", "parkNanos", "currentTimeMillis"}) {
            changed = changed.visit(MemberSubstitution.relaxed()
                    .method(named(name))
                    .replaceWith(ReflectionUtils.findMethod(Time.class, name, (Class<?>[]) null))
                    .on(any()));
        }
        changed.make().load(type.getClassLoader(), ClassReloadingStrategy.fromInstalledAgent());
    }

    private static final class ReactorTimer implements Scheduler {

        @Override
        public Disposable schedule(Runnable task) {
            return schedule(task, 0, TimeUnit.NANOSECONDS);
        }

        @Override
        public Disposable schedule(Runnable task, long delay, TimeUnit unit) {
            return TIME.schedule(unit.toNanos(delay), task)::close;
        }

        @Override
        public Worker createWorker() {
            throw new UnsupportedOperationException("Only single delays are virtual");
        }
    }
}
