package dev.ballast.migration.harness;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.resilience.FailureClassifier;
import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.time.Platform;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.springframework.boot.Banner;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.core.io.DefaultResourceLoader;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;
import org.springframework.web.client.RestClient;

/** A Boot application that holds the beans of many rows. */
final class Application {

    private static final Class<?> TEST_KIT =
            ClassUtils.resolveClassName("dev.ballast.resilience.test.KitConfiguration", null);

    final ConfigurableApplicationContext context;
    private final Map<String, Remote> remotes = new HashMap<>();

    Application(List<Subject> subjects, ClassLoader loader, Map<String, Object> yaml, Class<?> configuration) {
        Map<String, Object> properties = new HashMap<>(yaml);
        subjects.forEach(subject -> properties.putAll(subject.properties()));
        properties.put("management.endpoints.web.exposure.include", "*");
        properties.put("resilience.findings.silenced", "no-time-limit");
        properties.put("management.health.circuitbreakers.enabled", true);
        context = new SpringApplicationBuilder(new DefaultResourceLoader(loader), Common.class, TEST_KIT, configuration)
                .web(WebApplicationType.NONE)
                .bannerMode(Banner.Mode.OFF)
                .registerShutdownHook(false)
                .properties(properties)
                .initializers((GenericApplicationContext beans) -> {
                    subjects.forEach(subject -> register(subject, loader, beans));
                    beans.addBeanFactoryPostProcessor(factory -> removeUnnamedClassifiers(beans, properties));
                })
                .run();
        assertThat(context.getBean(Engine.class).findings().all())
                .as("A key in the guide that Ballast does not read")
                .noneMatch(finding -> finding.code().equals("unknown-property"));
    }

    Side side(Subject subject) {
        Object bean = context.getBean(subject.name());
        Method find = ClassUtils.getMethod(bean.getClass(), "find", String.class);
        return new Side(
                subject.name(),
                subject.library() == Library.BALLAST,
                subject.cell().names(),
                context,
                remotes.get(subject.name()),
                () -> {
                    try {
                        return find.invoke(bean, "sku-1");
                    } catch (InvocationTargetException thrown) {
                        ReflectionUtils.rethrowException(thrown.getCause());
                        throw thrown;
                    }
                });
    }

    private void register(Subject subject, ClassLoader loader, GenericApplicationContext beans) {
        Remote remote = new Remote();
        remotes.put(subject.name(), remote);
        beans.registerBean(
                subject.name(),
                ClassUtils.resolveClassName(Subject.PACKAGE + "." + subject.className(), loader),
                remote);
    }

    /** A classifier that no dependency names would serve them all. */
    private static void removeUnnamedClassifiers(GenericApplicationContext beans, Map<String, Object> properties) {
        for (String name : beans.getBeanFactory().getBeanNamesForType(FailureClassifier.class, true, false)) {
            if (!properties.containsValue(name)) {
                beans.removeBeanDefinition(name);
            }
        }
    }

    @EnableAutoConfiguration
    static class Common {

        @Bean
        Platform virtualTime() {
            return Time.platform();
        }

        @Bean
        Http http(RestClient.Builder builder) throws IOException {
            return new Http(builder);
        }
    }
}
