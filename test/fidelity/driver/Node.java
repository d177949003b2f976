import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.yarn.api.records.ContainerExitStatus;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.ContainerState;
import org.apache.hadoop.yarn.api.records.ContainerStatus;
import org.apache.hadoop.yarn.api.records.NodeId;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.server.api.protocolrecords.NodeHeartbeatRequest;
import org.apache.hadoop.yarn.server.api.protocolrecords.RegisterNodeManagerRequest;
import org.apache.hadoop.yarn.server.api.records.MasterKey;
import org.apache.hadoop.yarn.server.api.records.NodeHealthStatus;
import org.apache.hadoop.yarn.server.api.records.NodeStatus;
import org.apache.hadoop.yarn.util.Records;

/** A NodeManager whose containers start and die at once. */
final class Node {
  final String rack;
  private final Driver driver;
  private final NodeId id;
  private final MasterKey containerKey;
  private final MasterKey nodeKey;
  private final Map<ContainerId, ContainerStatus> statuses = new LinkedHashMap<>();
  private int responseId;

  static Resource sizeOf(JsonNode spec) {
    return Resource.newInstance(spec.get("memory").asInt(), spec.get("vcores").asInt());
  }

  Node(Driver driver, JsonNode spec) throws Exception {
    this.driver = driver;
    rack = spec.get("rack").asText();
    id = NodeId.newInstance(spec.get("name").asText(), 8041);
    var request = RegisterNodeManagerRequest.newInstance(id, 8042, sizeOf(spec), Release.VERSION, List.of(), List.of());
    Release.addStatus(request, status());
    String label = spec.path("label").asText();
    if (!label.isEmpty()) Release.label(driver.rm.getRMContext(), id, label);
    var reply = driver.rm.getResourceTrackerService().registerNodeManager(request);
    containerKey = reply.getContainerTokenMasterKey();
    nodeKey = reply.getNMTokenMasterKey();
  }

  void start(ContainerId container) {
    statuses.put(container, ContainerStatus.newInstance(container, ContainerState.RUNNING, "", 0));
  }

  boolean runs(ContainerId container) {
    var status = statuses.get(container);
    return status != null && status.getState() == ContainerState.RUNNING;
  }

  void exit(ContainerId container, int code) {
    if (!runs(container)) return;
    statuses.put(container, ContainerStatus.newInstance(container, ContainerState.COMPLETE, "", code));
  }

  void kill(ContainerId container) {
    exit(container, ContainerExitStatus.KILLED_BY_RESOURCEMANAGER);
  }

  void beat() throws Exception {
    var request = Records.newRecord(NodeHeartbeatRequest.class);
    request.setNodeStatus(status());
    request.setLastKnownContainerTokenMasterKey(containerKey);
    request.setLastKnownNMTokenMasterKey(nodeKey);
    var reply = driver.rm.getResourceTrackerService().nodeHeartbeat(request);
    responseId = reply.getResponseId();
    statuses.values().removeIf(status -> status.getState() == ContainerState.COMPLETE);
    reply.getContainersToCleanup().forEach(this::kill);
  }

  private NodeStatus status() {
    var status = Records.newRecord(NodeStatus.class);
    status.setNodeId(id);
    status.setResponseId(responseId);
    status.setContainersStatuses(new ArrayList<>(statuses.values()));
    status.setNodeHealthStatus(NodeHealthStatus.newInstance(true, "", System.currentTimeMillis()));
    Release.addUtilization(status);
    return status;
  }
}
