import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.File;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.net.NetUtils;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.resourcemanager.ResourceManager;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMApp;
import org.apache.hadoop.yarn.sls.SLSRunner;
import org.apache.hadoop.yarn.sls.appmaster.DAGAMSimulator;
import org.apache.hadoop.yarn.sls.appmaster.MRAMSimulator;
import org.apache.hadoop.yarn.sls.appmaster.StreamAMSimulator;
import org.apache.hadoop.yarn.sls.scheduler.TaskRunner;
import org.apache.hadoop.yarn.sls.utils.SLSUtils;

/**
 * Starts Hadoop's own SLSRunner, and writes down what its ResourceManager does.
 * Usage: TRACE NODES UNTIL_MS. It prints a line for each sample, and ends early on any input.
 */
public final class Watch {
  private static final int SAMPLE_EVERY_MS = 250;

  private final SLSRunner sls = new SLSRunner(configuration());
  private final Jobs jobs;
  private final ResourceManager rm;
  private final LagProbe lag;
  private final long startMs;

  public static void main(String[] args) {
    try {
      new Watch(args[0], args[1]).watchUntil(Long.parseLong(args[2]));
    } catch (Throwable error) {
      error.printStackTrace();
      Runtime.getRuntime().halt(1);
    }
    Runtime.getRuntime().halt(0);
  }

  private static Configuration configuration() {
    Configuration conf = new YarnConfiguration();
    // With metrics on, SLS starts a web server on every interface, and no setting says otherwise.
    conf.set("yarn.sls.metrics.switch", "false");
    conf.set("yarn.resourcemanager.bind-host", "127.0.0.1");
    for (String service : List.of("", "scheduler.", "resource-tracker.", "admin.", "webapp.")) {
      conf.set("yarn.resourcemanager." + service + "address", "127.0.0.1:0");
    }
    conf.set("yarn.sls.dns.caching.enabled", "true");
    conf.set("yarn.sls.am.type.mapreduce", MRAMSimulator.class.getName());
    conf.set("yarn.sls.am.type.stream", StreamAMSimulator.class.getName());
    conf.set("yarn.sls.am.type.dag", DAGAMSimulator.class.getName());
    conf.set("yarn.node-attribute.fs-store.root-dir", new File("attributes").toURI().toString());
    conf.set("hadoop.security.group.mapping", "org.apache.hadoop.security.NullGroupsMapping");
    return conf;
  }

  private Watch(String trace, String nodes) throws Exception {
    // A container's token needs an address for its node, though nothing connects to it.
    for (var node : SLSUtils.parseNodesFromNodeFile(nodes, Resource.newInstance(0, 0))) {
      NetUtils.addStaticResolution(SLSUtils.getRackHostName(node.getHostname())[1], "127.0.0.1");
    }
    var runner = (TaskRunner) FieldUtils.readStaticField(SLSRunner.class, "runner", true);
    jobs = new Jobs(runner, sls, new File(trace));
    FieldUtils.writeField(sls, "amRunner", jobs, true);
    sls.run(new String[] {"-tracetype", "SLS", "-tracelocation", trace, "-nodes", nodes, "-output", "output"});
    rm = jobs.rm;
    startMs = runner.getStartTimeMS();
    lag = new LagProbe(runner, rm);
  }

  static Object field(Object owner, String name) throws IllegalAccessException {
    return FieldUtils.readField(owner, name, true);
  }

  /** With metrics off SLS never ends by itself. */
  private void watchUntil(long untilMs) throws Exception {
    var metrics = rm.getResourceScheduler().getRootQueueMetrics();
    var json = new ObjectMapper();
    for (long atMs = 0; atMs < untilMs && !isDone(); Thread.sleep(SAMPLE_EVERY_MS)) {
      atMs = System.currentTimeMillis() - startMs;
      var sample =
          Map.of(
              "atMs", atMs,
              "granted", metrics.getAggregateAllocatedContainers(),
              "ended", metrics.getAggegatedReleasedContainers(),
              "lagMs", lag.nextMs());
      System.out.println(json.writeValueAsString(sample));
      if (System.in.available() > 0) break;
    }
    var apps = new ArrayList<Map<String, Object>>();
    for (RMApp app : rm.getRMContext().getRMApps().values()) apps.add(describe(app));
    var result = Map.of("nodes", rm.getResourceScheduler().getNumClusterNodes(), "apps", apps);
    json.writeValue(new File("result.json"), result);
  }

  private boolean isDone() {
    var metrics = rm.getResourceScheduler().getRootQueueMetrics();
    return metrics.getAppsCompleted() + metrics.getAppsFailed() + metrics.getAppsKilled() >= jobs.getAmMap().size();
  }

  private Map<String, Object> describe(RMApp app) throws IllegalAccessException {
    var metrics = app.getRMAppMetrics();
    var facts = new LinkedHashMap<String, Object>();
    var master = sls.getAMSimulatorByAppId(app.getApplicationId());
    facts.put("id", app.getApplicationId().toString());
    facts.put("job", field(master, "oldAppId"));
    facts.put("queue", app.getQueue());
    facts.put("state", app.getState());
    facts.put("submitMs", app.getSubmitTime() - startMs);
    if (app.getFinishTime() > 0) facts.put("finishMs", app.getFinishTime() - startMs);
    facts.put("preempted", metrics.getNumNonAMContainersPreempted() + metrics.getNumAMContainersPreempted());
    return facts;
  }
}
