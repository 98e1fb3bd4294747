package dev.ballast.resilience.spring.internal.server.servlet;

import dev.ballast.resilience.Importance;
import dev.ballast.resilience.spring.internal.server.shedding.HandlerRoute;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.springframework.context.ApplicationContext;
import org.springframework.util.StringUtils;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.handler.AbstractUrlHandlerMapping;
import org.springframework.web.servlet.mvc.method.RequestMappingInfo;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerMapping;
import org.springframework.web.util.pattern.PathPattern;
import org.springframework.web.util.pattern.PathPatternParser;
import org.springframework.web.util.pattern.PatternParseException;

/** The routes that an application declares to Spring MVC. */
final class MvcRoutes {

    private MvcRoutes() {}

    /** The paths of view controllers, and of other handlers that are mapped by a URL. */
    static Set<String> mappedUrls(ApplicationContext application) {
        return application.getBeanProvider(AbstractUrlHandlerMapping.class).stream()
                .flatMap(mapping -> mapping.getHandlerMap().keySet().stream())
                .collect(Collectors.toUnmodifiableSet());
    }

    /** Those of annotated controllers. A priority that cannot be matched is an error only if the server sheds. */
    static List<HandlerRoute> in(ApplicationContext application, boolean sheds) {
        String mount = StringUtils.trimTrailingCharacter(
                application.getEnvironment().getProperty("spring.mvc.servlet.path", ""), '/');
        List<HandlerRoute> routes = new ArrayList<>();
        for (RequestMappingHandlerMapping mapping : application.getBeanProvider(RequestMappingHandlerMapping.class)) {
            mapping.getHandlerMethods().forEach((info, handler) -> add(routes, mount, info, handler, sheds));
        }
        return routes;
    }

    private static void add(
            List<HandlerRoute> routes, String mount, RequestMappingInfo info, HandlerMethod handler, boolean sheds) {
        for (String path : info.getPatternValues()) {
            try {
                PathPattern pattern = PathPatternParser.defaultInstance.parse(mount + path);
                routes.add(HandlerRoute.of(
                        pattern,
                        path,
                        info.getMethodsCondition().getMethods(),
                        info.getProducesCondition().getProducibleMediaTypes(),
                        handler));
            } catch (PatternParseException antStyle) {
                if (sheds && HandlerRoute.importanceOf(handler) != Importance.NORMAL) {
                    throw new IllegalStateException(
                            "@ShedPriority on " + handler + " cannot match '" + path
                                    + "'. Write it as a PathPattern, with ** only at its end.",
                            antStyle);
                }
            }
        }
    }
}
