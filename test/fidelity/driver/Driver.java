import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.File;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.server.resourcemanager.amlauncher.AMLauncherEvent;
import org.apache.hadoop.yarn.server.resourcemanager.amlauncher.AMLauncherEventType;

/**
 * Runs FOLDER/plan.json on a real ResourceManager, in real time, and writes FOLDER/result.json. The nodes and
 * masters are emulated, all on one thread, and call the ResourceManager's services without a network.
 */
public final class Driver {
  interface Step {
    void run() throws Exception;
  }

  static final int HEARTBEAT_MS = 1000;
  /** Long enough for a master's node to report its exit. */
  private static final int REPORTED_MS = 2 * HEARTBEAT_MS;
  private static final int WARM_UP_LIMIT_MS = 90_000;
  private static final int EXIT_LAGGED = 75;
  private static final ObjectMapper JSON = new ObjectMapper();

  final LoopbackRm rm;
  final Map<String, Node> nodes = new HashMap<>();
  final Map<ApplicationId, Job> submitted = new HashMap<>();
  private final File folder;
  private final JsonNode plan;
  private final Random random;
  private final List<Job> jobs = new ArrayList<>();
  private final ScheduledExecutorService clock = Executors.newSingleThreadScheduledExecutor();
  private boolean begun;
  private long zeroNanos;
  private long maxLagMs;
  private int ended;

  public static void main(String[] args) {
    orExit(() -> new Driver(new File(args[0])).start());
  }

  private Driver(File folder) throws Exception {
    this.folder = folder;
    plan = JSON.readTree(new File(folder, "plan.json"));
    random = new Random(new Random(plan.get("seed").asLong()).nextLong());
    rm = new LoopbackRm(folder, plan, event -> after(0, () -> launcherHeard(event)));
  }

  private void start() throws Exception {
    for (JsonNode spec : plan.get("nodes")) nodes.put(spec.get("name").asText(), new Node(this, spec));
    while (rm.getResourceScheduler().getNumClusterNodes() < nodes.size()) Thread.sleep(10);
    for (JsonNode spec : plan.get("apps")) jobs.add(new Job(this, spec));
    after(0, this::warmUp);
  }

  /** A throwaway app has Java load its classes now, and not in the first seconds that count. */
  private void warmUp() throws Exception {
    for (Node node : nodes.values()) beat(node::beat, () -> true);
    if (plan.has("warmUp")) new Job(this, plan.get("warmUp")).submit();
    else begin();
    // A starved ResourceManager can lose the race between granting an AM and scheduling its attempt.
    after(WARM_UP_LIMIT_MS, () -> noteLag(begun ? 0 : WARM_UP_LIMIT_MS));
  }

  private void begin() {
    zeroNanos = System.nanoTime();
    begun = true;
    for (Job job : jobs) after(job.atMs, job::submit);
    after(plan.get("untilMs").asLong(), this::finish);
  }

  long nowMs() {
    return (System.nanoTime() - zeroNanos) / 1_000_000;
  }

  void after(long delayMs, Step step) {
    long dueMs = nowMs() + delayMs;
    Step timed =
        () -> {
          if (begun) noteLag(nowMs() - dueMs);
          step.run();
        };
    clock.schedule(() -> orExit(timed), delayMs, TimeUnit.MILLISECONDS);
  }

  private void noteLag(long lagMs) {
    maxLagMs = Math.max(maxLagMs, lagMs);
    if (lagMs > plan.path("giveUpAtLagMs").asLong(Long.MAX_VALUE)) Runtime.getRuntime().halt(EXIT_LAGGED);
  }

  /** Repeats a step on a fixed, random phase for as long as its owner lives. Missed beats are dropped. */
  void beat(Step step, BooleanSupplier alive) {
    beatOn(random.nextInt(HEARTBEAT_MS), step, alive);
  }

  private void beatOn(int phaseMs, Step step, BooleanSupplier alive) {
    after(
        HEARTBEAT_MS - Math.floorMod(nowMs() - phaseMs, HEARTBEAT_MS),
        () -> {
          if (!alive.getAsBoolean()) return;
          step.run();
          beatOn(phaseMs, step, alive);
        });
  }

  void jobEnded() {
    if (!begun) after(REPORTED_MS, () -> after(untilZeroMs(), this::begin));
    else if (++ended == jobs.size()) after(REPORTED_MS, this::finish);
  }

  /** Puts time zero at the plan's phase of the preemption monitor, or else at any phase of the timers. */
  private long untilZeroMs() throws Exception {
    long anyMs = random.nextInt(3000);
    if (!plan.has("phase")) return anyMs;
    return Release.untilMonitorPhaseMs(rm.getResourceScheduler(), plan.get("phase").asDouble()).orElse(anyMs);
  }

  private void launcherHeard(AMLauncherEvent event) throws Exception {
    var attempt = event.getAppAttempt();
    if (event.getType() == AMLauncherEventType.LAUNCH) {
      new Master(this, submitted.get(attempt.getAppAttemptId().getApplicationId()), attempt);
    } else {
      var container = attempt.getMasterContainer();
      nodes.get(container.getNodeId().getHost()).kill(container.getId());
    }
  }

  private void finish() throws Exception {
    ObjectNode result = JSON.createObjectNode().put("maxLagMs", maxLagMs);
    ObjectNode byName = result.putObject("jobs");
    for (Job job : jobs) job.report(byName.putObject(job.name));
    JSON.writeValue(new File(folder, "result.json"), result);
    if (plan.get("rest").asBoolean()) rm.saveRestReplies(new File(folder, "rest"));
    Runtime.getRuntime().halt(0);
  }

  private static void orExit(Step step) {
    try {
      step.run();
    } catch (Throwable error) {
      error.printStackTrace();
      Runtime.getRuntime().halt(1);
    }
  }
}
