package dev.ballast.resilience.spring.internal.client.reactive;

import dev.ballast.resilience.spring.internal.client.ClientBeans;
import dev.ballast.resilience.spring.internal.client.ClientFindings;
import dev.ballast.resilience.spring.internal.client.LateBuilder;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.web.reactive.function.client.WebClient;

/** Instruments the beans that are a {@code WebClient} or its builder, and reports those that it cannot. */
final class WebClientBeans implements BeanPostProcessor {

    private final ObjectProvider<WebClients> clients;
    private final ObjectProvider<ClientFindings> findings;

    WebClientBeans(ObjectProvider<WebClients> clients, ObjectProvider<ClientFindings> findings) {
        this.clients = clients;
        this.findings = findings;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (!(bean instanceof WebClient || bean instanceof WebClient.Builder) || ClientBeans.isStandIn(bean)) {
            return bean;
        }
        if (!ClientBeans.isSprings(bean)) {
            ClientBeans.report(findings.getObject(), name, "WebClient or builder");
            return bean;
        }
        return bean instanceof WebClient.Builder builder
                ? LateBuilder.around(WebClient.Builder.class, builder, clients.getObject()::beforeBuild)
                : clients.getObject().instrument((WebClient) bean);
    }
}
