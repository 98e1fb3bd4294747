package dev.ballast.resilience.spring.internal.client.feign;

import dev.ballast.resilience.spring.internal.client.ClientFindings;
import dev.ballast.resilience.spring.internal.client.LambdaProxies;
import dev.ballast.resilience.spring.internal.client.PrivateFields;
import dev.ballast.resilience.spring.internal.client.RecordedHistory;
import feign.Client;
import java.lang.reflect.Method;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/**
 * Gives the OkHttp client below Feign a network interceptor that reports to the {@link RecordedHistory} of its thread. That
 * also stops OkHttp from silently resending a POST. OkHttp is no dependency of this module, so it is called by reflection.
 */
final class RecordingOkHttp {

    private RecordingOkHttp() {}

    /** What to use instead of the outermost client. Null if the innermost is not on OkHttp, or is out of reach. */
    static @Nullable Client install(Client outermost, Client innermost, ClientFindings findings) {
        Object okHttp = PrivateFields.read(innermost, "delegate", Object.class);
        if (okHttp == null || !okHttp.getClass().getName().equals("okhttp3.OkHttpClient")) {
            return null;
        }
        Object recording = withInterceptor(okHttp);
        Client changed = recording == null ? null : FeignTransport.withDelegate(outermost, innermost, recording);
        if (changed == null) {
            findings.report(
                    "client-retries",
                    "Feign on OkHttp",
                    "It is out of reach, and may resend a POST whose connection fails.",
                    "Build it with retryOnConnectionFailure(false).");
        }
        return changed;
    }

    private static @Nullable Object withInterceptor(Object okHttp) {
        try {
            Class<?> type =
                    ClassUtils.forName("okhttp3.Interceptor", okHttp.getClass().getClassLoader());
            if (call(okHttp, "networkInterceptors") instanceof List<?> present
                    && present.stream().anyMatch(each -> LambdaProxies.isOwn(each, type))) {
                return okHttp;
            }
            Object builder = call(okHttp, "newBuilder");
            builder.getClass().getMethod("addNetworkInterceptor", type).invoke(builder, interceptor(type));
            return call(builder, "build");
        } catch (ReflectiveOperationException e) {
            return null;
        }
    }

    private static Object interceptor(Class<?> type) throws ReflectiveOperationException {
        Class<?> chain = ClassUtils.forName("okhttp3.Interceptor$Chain", type.getClassLoader());
        Method request = chain.getMethod("request");
        Method proceed = chain.getMethod("proceed", request.getReturnType());
        Method code = proceed.getReturnType().getMethod("code");
        Method call = chain.getMethod("call");
        Method cancel = call.getReturnType().getMethod("cancel");
        return LambdaProxies.of(type, arguments -> {
            RecordedHistory history = RecordedHistory.current();
            if (history != null) {
                history.sending();
                history.abortWith(
                        () -> ReflectionUtils.invokeMethod(cancel, ReflectionUtils.invokeMethod(call, arguments[0])));
            }
            Object response = proceed.invoke(arguments[0], request.invoke(arguments[0]));
            if (history != null) {
                history.answered((Integer) code.invoke(response));
            }
            return response;
        });
    }

    private static Object call(Object target, String method) throws ReflectiveOperationException {
        return target.getClass().getMethod(method).invoke(target);
    }
}
