package dev.ballast.resilience.internal.policy.drill;

import dev.ballast.resilience.internal.pipeline.DependencyState;
import dev.ballast.resilience.internal.pipeline.ShadowState;
import dev.ballast.resilience.internal.scope.DrillMark;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** The drills that strike only the requests which show their token. There is at most one for each dependency. */
public final class MarkedDrills {
    /** The header in which a request shows its token. */
    public static final String HEADER = "X-Drill";

    private static final int TOKEN_BYTES = 16;

    private final List<Marked> running = new CopyOnWriteArrayList<>();

    /** Replaces the dependency's marked drill, if it has one. */
    public Marked start(DependencyState dependency, Drill drill) {
        running.stream().filter(each -> each.dependency == dependency).forEach(Marked::end);
        Marked started = new Marked(dependency, drill);
        running.add(started);
        return started;
    }

    /** The mark for a request that shows this token, or null if it is not that of a running drill. */
    public @Nullable DrillMark markFor(@Nullable String token) {
        if (token == null) {
            return null;
        }
        byte[] shown = token.strip().getBytes(StandardCharsets.UTF_8);
        for (Marked each : running) {
            // In constant time, so that the token cannot be guessed from how long a comparison takes.
            if (MessageDigest.isEqual(each.token.getBytes(StandardCharsets.UTF_8), shown)
                    && each.drill.running(each.dependency.clock().nanoTime())) {
                return each.shadow;
            }
        }
        return null;
    }

    public void endAll() {
        running.forEach(Marked::end);
    }

    /** One marked drill. */
    public final class Marked {
        private final DependencyState dependency;
        private final Drill drill;
        private final ShadowState shadow;
        private final String token;

        private Marked(DependencyState dependency, Drill drill) {
            this.dependency = dependency;
            this.drill = drill;
            shadow = new ShadowState(dependency, drill);
            byte[] random = new byte[TOKEN_BYTES];
            new SecureRandom().nextBytes(random);
            token = HexFormat.of().formatHex(random);
        }

        /** A secret: only whoever started the drill may see it. */
        public String token() {
            return token;
        }

        /** What its requests carry. */
        public DrillMark mark() {
            return shadow;
        }

        public boolean ended() {
            return !running.contains(this);
        }

        public void end() {
            running.remove(this);
            shadow.endFault();
            Drill.wakeDelayed(dependency);
        }
    }
}
