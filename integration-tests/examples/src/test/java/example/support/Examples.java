package example.support;

import java.util.List;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;

/** Starts an application that has Boot's auto-configuration, and the classes of one example. */
public final class Examples {
    private Examples() {}

    /** Without a server. Each property is {@code name=value}. */
    public static ConfigurableApplicationContext start(List<Class<?>> beans, String... properties) {
        return run(WebApplicationType.NONE, beans, properties);
    }

    /** With Tomcat, at {@link #urlOf}. */
    public static ConfigurableApplicationContext serve(List<Class<?>> beans, String... properties) {
        return run(WebApplicationType.SERVLET, beans, properties);
    }

    public static String urlOf(ConfigurableApplicationContext application) {
        return "http://127.0.0.1:" + application.getEnvironment().getRequiredProperty("local.server.port");
    }

    private static ConfigurableApplicationContext run(
            WebApplicationType type, List<Class<?>> beans, String... properties) {
        return new SpringApplicationBuilder(Automatic.class)
                .sources(beans.toArray(Class<?>[]::new))
                .web(type)
                .properties("server.address=127.0.0.1", "server.port=0", "server.shutdown=immediate")
                .properties("spring.reactor.netty.shutdown-quiet-period=0s")
                .properties(properties)
                .run();
    }

    @EnableAutoConfiguration
    static class Automatic {}
}
