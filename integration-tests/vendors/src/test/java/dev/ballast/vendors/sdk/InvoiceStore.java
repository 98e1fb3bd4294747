package dev.ballast.vendors.sdk;

// snippet: class
import dev.ballast.resilience.Idempotency;
import dev.ballast.resilience.annotation.CircuitBreaker;
import dev.ballast.resilience.annotation.Dependency;
import dev.ballast.resilience.annotation.Retryable;
import dev.ballast.resilience.annotation.TimeLimit;
import java.net.URI;
import java.time.Duration;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.stereotype.Service;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;

@Service
@Dependency("invoices")
public class InvoiceStore implements AutoCloseable {
    private final S3Client s3;

    public InvoiceStore(
            @Value("${s3.endpoint}") URI endpoint,
            @Value("${s3.region}") String region,
            @Value("${s3.access-key}") String accessKey,
            @Value("${s3.secret-key}") String secretKey) {
        this.s3 = S3Client.builder()
                .endpointOverride(endpoint)
                .forcePathStyle(true)
                .region(Region.of(region))
                .credentialsProvider(StaticCredentialsProvider.create(AwsBasicCredentials.create(accessKey, secretKey)))
                .overrideConfiguration(client -> client.retryStrategy(AwsRetryStrategy.doNotRetry())
                        .apiCallAttemptTimeout(Duration.ofSeconds(2)))
                .build();
    }

    @Retryable
    @TimeLimit(total = "10s")
    @CircuitBreaker
    public byte[] read(String number) {
        return s3.getObjectAsBytes(get -> get.bucket("invoices").key(number)).asByteArray();
    }

    @Retryable(idempotency = Idempotency.NATURAL)
    @TimeLimit(total = "10s")
    @CircuitBreaker
    public void save(String number, byte[] pdf) {
        s3.putObject(put -> put.bucket("invoices").key(number), RequestBody.fromBytes(pdf));
    }

    @Override
    public void close() {
        s3.close();
    }
}
// end snippet
