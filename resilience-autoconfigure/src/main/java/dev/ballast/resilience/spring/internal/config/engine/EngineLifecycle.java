package dev.ballast.resilience.spring.internal.config.engine;

import dev.ballast.resilience.internal.engine.Engine;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.context.SmartLifecycle;

/** Tells the engine of a shutdown. It has the highest phase, so it stops before Spring waits for schedulers and listeners. */
final class EngineLifecycle implements SmartLifecycle, DisposableBean {

    private final Engine engine;
    private volatile boolean running;

    EngineLifecycle(Engine engine) {
        this.engine = engine;
    }

    @Override
    public void start() {
        engine.shutdown().cancel();
        running = true;
    }

    @Override
    public void stop() {
        running = false;
        engine.shutdown().begin();
        // Calls that a drill delays would hold up the shutdown, and nobody could stop the drill any more.
        engine.endDrills();
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    @Override
    public void destroy() {
        engine.shutdown().finish();
    }
}
