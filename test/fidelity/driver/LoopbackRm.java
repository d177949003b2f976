import com.fasterxml.jackson.databind.JsonNode;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URL;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.net.AbstractDNSToSwitchMapping;
import org.apache.hadoop.security.GroupMappingServiceProvider;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.resourcemanager.ResourceManager;
import org.apache.hadoop.yarn.server.resourcemanager.amlauncher.AMLauncherEvent;
import org.apache.hadoop.yarn.server.resourcemanager.amlauncher.ApplicationMasterLauncher;

/** Hadoop's ResourceManager, unchanged but for who launches masters, and bound to loopback. */
final class LoopbackRm extends ResourceManager {
  /** The rest of a yarn-site.xml names other machines, so it is left out. */
  private static final String SCHEDULING_KEYS =
      "^yarn\\.(scheduler\\.|node-labels\\.enabled|cluster\\.max-application-priority"
          + "|resource-types\\.(memory-mb|vcores)\\."
          + "|resourcemanager\\.(monitor\\.|scheduler\\.(class|monitor)|am\\.max-attempts))";

  private static final Map<String, String> RACKS = new HashMap<>();

  public static final class Topology extends AbstractDNSToSwitchMapping {
    public List<String> resolve(List<String> names) {
      return names.stream().map(name -> RACKS.getOrDefault(name, "/default-rack")).toList();
    }

    public void reloadCachedMappings() {}

    public void reloadCachedMappings(List<String> names) {}
  }

  public static final class NoGroups implements GroupMappingServiceProvider {
    public List<String> getGroups(String user) {
      return List.of();
    }

    public void cacheGroupsRefresh() {}

    public void cacheGroupsAdd(List<String> groups) {}
  }

  private final Consumer<AMLauncherEvent> launcher;
  private final boolean servesRest;

  LoopbackRm(File folder, JsonNode plan, Consumer<AMLauncherEvent> launcher) throws IOException {
    this.launcher = launcher;
    servesRest = plan.get("rest").asBoolean();
    for (JsonNode node : plan.get("nodes")) RACKS.put(node.get("ip").asText(), node.get("rack").asText());
    init(configure(new File(folder, "conf")));
    start();
  }

  private Configuration configure(File folder) throws IOException {
    Configuration site = new Configuration(false);
    site.addResource(new Path(new File(folder, "yarn-site.xml").toURI()));
    Configuration scheduling = new Configuration(false);
    site.getValByRegex(SCHEDULING_KEYS).forEach(scheduling::set);
    // Hadoop takes the smallest and largest container from the class path, not from what it is given.
    try (var file = new FileOutputStream(new File(folder, "../classpath/yarn-site.xml"))) {
      scheduling.writeXml(file);
    }
    Configuration conf = new YarnConfiguration();
    conf.set("yarn.scheduler.fair.allocation.file", new File(folder, "fair-scheduler.xml").getPath());
    conf.unset("yarn.scheduler.configuration.store.class");
    for (String service : List.of("", "scheduler.", "resource-tracker.", "admin.", "webapp.")) {
      conf.set("yarn.resourcemanager." + service + "address", "127.0.0.1:0");
    }
    // Nothing calls its RPC servers.
    for (String service : List.of("", "scheduler.", "resource-tracker.")) {
      conf.setInt("yarn.resourcemanager." + service + "client.thread-count", 1);
    }
    // This makes it write the port that its web server got back into the configuration.
    conf.setBoolean(YarnConfiguration.IS_MINI_YARN_CLUSTER, servesRest);
    conf.set("yarn.node-attribute.fs-store.root-dir", new File("attributes").toURI().toString());
    conf.set("net.topology.node.switch.mapping.impl", Topology.class.getName());
    conf.set("yarn.node-labels.fs-store.root-dir", new File("labels").toURI().toString());
    conf.set("hadoop.security.group.mapping", NoGroups.class.getName());
    return conf;
  }

  @Override
  protected ApplicationMasterLauncher createAMLauncher() {
    return new ApplicationMasterLauncher(getRMContext()) {
      @Override
      public synchronized void handle(AMLauncherEvent event) {
        launcher.accept(event);
      }
    };
  }

  @Override
  protected void startWepApp() {
    if (servesRest) super.startWepApp();
  }

  void saveRestReplies(File folder) throws Exception {
    folder.mkdirs();
    for (String path : List.of("info", "metrics", "scheduler", "apps", "nodes")) save(folder, path, "GET", path);
    save(folder, "new-application", "POST", "apps/new-application");
    var app = getRMContext().getRMApps().keySet().stream().sorted().findFirst();
    if (app.isEmpty()) return;
    save(folder, "app", "GET", "apps/" + app.get());
    save(folder, "appattempts", "GET", "apps/" + app.get() + "/appattempts");
  }

  private void save(File folder, String name, String method, String path) throws Exception {
    String address = getConfig().get(YarnConfiguration.RM_WEBAPP_ADDRESS);
    var url = new URL("http://" + address + "/ws/v1/cluster/" + path + "?user.name=user");
    var connection = (HttpURLConnection) url.openConnection(Proxy.NO_PROXY);
    connection.setRequestMethod(method);
    connection.setRequestProperty("Accept", "application/json");
    Files.write(new File(folder, name + ".json").toPath(), connection.getInputStream().readAllBytes());
  }
}
