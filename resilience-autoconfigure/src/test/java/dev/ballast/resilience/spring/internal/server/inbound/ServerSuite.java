package dev.ballast.resilience.spring.internal.server.inbound;

import dev.ballast.resilience.internal.engine.Engine;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInstance;

/** Tests that share one server, and each find its engine as new. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public abstract class ServerSuite {

    protected RunningServer server;

    protected abstract RunningServer start();

    @BeforeAll
    protected void startServer() {
        server = start();
    }

    @AfterAll
    protected void stopServer() {
        server.close();
    }

    @BeforeEach
    protected void forget() {
        server.bean(Engine.class).reset();
    }
}
