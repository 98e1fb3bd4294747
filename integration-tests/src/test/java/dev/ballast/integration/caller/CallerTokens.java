package dev.ballast.integration.caller;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.MACSigner;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import jakarta.servlet.http.HttpServletRequest;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import javax.crypto.spec.SecretKeySpec;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.annotation.Order;
import org.springframework.security.authentication.AuthenticationManager;
import org.springframework.security.authentication.ProviderManager;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.http.SessionCreationPolicy;
import org.springframework.security.oauth2.jwt.NimbusJwtDecoder;
import org.springframework.security.oauth2.server.resource.authentication.JwtAuthenticationProvider;
import org.springframework.security.oauth2.server.resource.authentication.OpaqueTokenAuthenticationProvider;
import org.springframework.security.oauth2.server.resource.introspection.SpringOpaqueTokenIntrospector;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.client.RestTemplate;

/** Issues tokens, and makes {@code /caller} a resource server for them: signed JWTs, and opaque ones that it looks up. */
@Configuration
@ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
class CallerTokens {
    private static final byte[] SECRET = "thirty-two bytes for these tests".getBytes(StandardCharsets.US_ASCII);
    private static final Map<String, Map<String, Object>> OPAQUE = new ConcurrentHashMap<>();

    /** Each call gives a new token, as a renewal would. */
    static String jwt(String issuer, String subject) {
        SignedJWT token = new SignedJWT(
                new JWSHeader(JWSAlgorithm.HS256),
                new JWTClaimsSet.Builder()
                        .issuer("https://" + issuer + ".example")
                        .subject(subject)
                        .jwtID(UUID.randomUUID().toString())
                        .build());
        try {
            token.sign(new MACSigner(SECRET));
        } catch (JOSEException e) {
            throw new IllegalStateException(e);
        }
        return token.serialize();
    }

    static NimbusJwtDecoder decoder() {
        return NimbusJwtDecoder.withSecretKey(new SecretKeySpec(SECRET, "HmacSHA256"))
                .build();
    }

    static String opaque(Map<String, Object> claims) {
        String token = UUID.randomUUID().toString();
        OPAQUE.put(token, claims);
        return token;
    }

    @Bean
    @Order(0)
    SecurityFilterChain callerTokenChain(HttpSecurity http) throws Exception {
        AuthenticationManager jwts = new ProviderManager(new JwtAuthenticationProvider(decoder()));
        return http.securityMatcher(request -> request.getRequestURI().startsWith("/caller/")
                        && String.valueOf(request.getHeader("Authorization")).startsWith("Bearer "))
                .authorizeHttpRequests(requests -> requests.anyRequest().authenticated())
                .csrf(csrf -> csrf.disable())
                .sessionManagement(sessions -> sessions.sessionCreationPolicy(SessionCreationPolicy.STATELESS))
                .oauth2ResourceServer(server -> server.authenticationManagerResolver(
                        request -> request.getHeader("Authorization").contains(".") ? jwts : introspecting(request)))
                .build();
    }

    private static AuthenticationManager introspecting(HttpServletRequest request) {
        String endpoint = "http://127.0.0.1:" + request.getLocalPort() + "/caller/introspect";
        return new ProviderManager(
                new OpaqueTokenAuthenticationProvider(new SpringOpaqueTokenIntrospector(endpoint, new RestTemplate())));
    }

    @RestController
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
    static class CallerIntrospection {
        @PostMapping(path = "/caller/introspect", produces = "application/json")
        Map<String, Object> introspect(@RequestParam String token) {
            Map<String, Object> response = new HashMap<>(OPAQUE.get(token));
            response.put("active", true);
            return response;
        }
    }
}
