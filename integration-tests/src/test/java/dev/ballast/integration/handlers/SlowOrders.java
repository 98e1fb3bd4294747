package dev.ballast.integration.handlers;

import dev.ballast.resilience.annotation.Idempotent;
import jakarta.persistence.EntityManagerFactory;
import jakarta.servlet.AsyncEvent;
import jakarta.servlet.AsyncListener;
import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.net.URI;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.orm.jpa.EntityManagerFactoryUtils;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.context.request.async.DeferredResult;
import org.springframework.web.context.request.async.WebAsyncUtils;
import org.springframework.web.servlet.HandlerInterceptor;
import org.springframework.web.servlet.handler.MappedInterceptor;
import org.springframework.web.servlet.mvc.method.annotation.SseEmitter;
import reactor.core.publisher.Mono;

/** Idempotent handlers of every asynchronous kind. The timeout is none, soon or usual, as the path says. */
@RestController
@RequestMapping("/handlers/{timeout:none|soon|usual}")
class SlowOrders {

    record Receipt(String state) {}

    static final class SoldOut extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    private final HttpServletRequest request;
    private final EntityManagerFactory database;

    SlowOrders(HttpServletRequest request, EntityManagerFactory database) {
        this.request = request;
        this.database = database;
    }

    @Idempotent
    @PostMapping("/future")
    CompletableFuture<ResponseEntity<Receipt>> future(@RequestParam("job") String id) {
        return begin(id).work.thenApply(SlowOrders::created);
    }

    @Idempotent
    @PostMapping("/mono")
    Mono<ResponseEntity<Receipt>> mono(@RequestParam("job") String id) {
        return Mono.fromFuture(begin(id).work.copy()).map(SlowOrders::created);
    }

    @Idempotent
    @PostMapping("/callable")
    Callable<ResponseEntity<Receipt>> callable(@RequestParam("job") String id) {
        Job job = begin(id);
        return () -> created(job.work.get());
    }

    @Idempotent
    @PostMapping("/deferred")
    DeferredResult<ResponseEntity<Receipt>> deferred(@RequestParam("job") String id) {
        Job job = begin(id);
        DeferredResult<ResponseEntity<Receipt>> result = new DeferredResult<>();
        result.onCompletion(() -> job.cleanedUp.complete(null));
        job.work.thenAccept(state -> result.setResult(created(state)));
        return result;
    }

    @Idempotent
    @PostMapping("/blocking")
    ResponseEntity<Receipt> blocking(@RequestParam("job") String id) {
        Job job = begin(id);
        job.atWork.complete(null);
        return created(job.work.join());
    }

    /** Its status and header come from outside its result. */
    @Idempotent
    @PostMapping("/annotated")
    @ResponseStatus(HttpStatus.CREATED)
    CompletableFuture<Receipt> annotated(@RequestParam("job") String id, HttpServletResponse response) {
        response.setHeader("Location", "/orders/1");
        return begin(id).work.thenApply(Receipt::new);
    }

    @Idempotent
    @PostMapping("/own-timeout-answer")
    DeferredResult<ResponseEntity<Receipt>> ownTimeoutAnswer(@RequestParam("job") String id) {
        begin(id);
        return new DeferredResult<>(null, ResponseEntity.status(408).build());
    }

    @Idempotent
    @PostMapping("/emitter")
    SseEmitter emitter(@RequestParam("job") String id) {
        SseEmitter emitter = new SseEmitter();
        begin(id).work.thenRun(emitter::complete);
        return emitter;
    }

    @ExceptionHandler
    ResponseEntity<Receipt> soldOut(SoldOut soldOut) {
        return ResponseEntity.status(410).body(new Receipt("sold out"));
    }

    private Job begin(String id) {
        Job job = Job.run(id);
        job.note = EntityManagerFactoryUtils.getTransactionalEntityManager(database);
        if (!request.getRequestURI().contains("/usual/")) {
            long timeout = request.getRequestURI().contains("/soon/") ? 200 : -1;
            WebAsyncUtils.getAsyncManager(request).getAsyncWebRequest().setTimeout(timeout);
        }
        return job;
    }

    private static ResponseEntity<Receipt> created(String state) {
        return ResponseEntity.created(URI.create("/orders/1")).body(new Receipt(state));
    }

    @Configuration
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
    static class Progress {

        /** Tells the job what the container does with its request. */
        @Bean
        FilterRegistrationBean<Filter> handlersProgress() {
            FilterRegistrationBean<Filter> filter = new FilterRegistrationBean<>((request, response, chain) -> {
                chain.doFilter(request, response);
                if (request.isAsyncStarted()) {
                    Job job = Job.of(request.getParameter("job"));
                    request.getAsyncContext().addListener(new OnComplete(job));
                    job.atWork.complete(null);
                }
            });
            filter.addUrlPatterns("/handlers/*");
            filter.setOrder(0);
            return filter;
        }

        @Bean
        MappedInterceptor handlersDispatches() {
            return new MappedInterceptor(new String[] {"/handlers/soon/**"}, new HandlerInterceptor() {
                @Override
                public void afterCompletion(
                        HttpServletRequest request, HttpServletResponse response, Object handler, Exception failure) {
                    Optional.ofNullable(Job.of(request.getParameter("job"))).ifPresent(job -> job.afterDispatch.run());
                }
            });
        }
    }

    private record OnComplete(Job job) implements AsyncListener {

        @Override
        public void onComplete(AsyncEvent event) {
            if (!job.requestEnded.complete(null)) {
                job.requestEndedAgain.complete(null);
            }
        }

        @Override
        public void onTimeout(AsyncEvent event) {}

        @Override
        public void onError(AsyncEvent event) {
            job.requestEnded.complete(null);
        }

        @Override
        public void onStartAsync(AsyncEvent event) {}
    }
}
