import java.util.*;
import org.apache.hadoop.yarn.api.records.*;
import org.apache.hadoop.yarn.client.api.AMRMClient.ContainerRequest;
import org.apache.hadoop.yarn.client.api.NMClient;
import org.apache.hadoop.yarn.client.api.async.AMRMClientAsync;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/** An AM that runs TASKS copies of COMMAND, and gives a container back as soon as a notice names it. */
public class PoliteAm extends AMRMClientAsync.AbstractCallbackHandler {
  private static final int HEARTBEAT_MS = 200;

  private final AMRMClientAsync<ContainerRequest> rm = AMRMClientAsync.createAMRMClientAsync(HEARTBEAT_MS, this);
  private final NMClient nms = NMClient.createNMClient();
  private final Deque<ContainerRequest> asks = new ArrayDeque<>();
  private final Map<ContainerId, Container> unstarted = new HashMap<>();
  private final Set<ContainerId> held = new HashSet<>();
  private final Set<ContainerId> justCompleted = new HashSet<>();
  private final Set<NodeId> unusable = new HashSet<>();
  private final String command;
  private int tasksLeft;

  private PoliteAm(int tasks, String command) {
    this.tasksLeft = tasks;
    this.command = command;
  }

  public static void main(String[] args) throws Exception {
    new PoliteAm(Integer.parseInt(System.getenv("TASKS")), System.getenv("COMMAND")).run();
  }

  private synchronized void run() throws Exception {
    YarnConfiguration conf = new YarnConfiguration();
    rm.init(conf);
    rm.start();
    nms.init(conf);
    nms.start();
    onContainersReceivedFromPreviousAttempts(
        rm.registerApplicationMaster(System.getenv("NM_HOST"), -1, "").getContainersFromPreviousAttempts());
    while (tasksLeft > 0) wait();
    rm.unregisterApplicationMaster(FinalApplicationStatus.SUCCEEDED, "", "");
    System.exit(0);
  }

  @Override
  public synchronized void onContainersAllocated(List<Container> containers) {
    for (Container container : containers) {
      if (asks.isEmpty()) {
        rm.releaseAssignedContainer(container.getId());
      } else {
        // AMRMClient does not lower its count on a grant.
        rm.removeContainerRequest(asks.pop());
        // One reply can hold both a grant and its completion, and the completion's callback comes first.
        if (justCompleted.contains(container.getId())) continue;
        held.add(container.getId());
        unstarted.put(container.getId(), container);
      }
    }
  }

  @Override
  public synchronized void onContainersReceivedFromPreviousAttempts(List<Container> containers) {
    for (Container container : containers) held.add(container.getId());
  }

  @Override
  public synchronized void onContainersCompleted(List<ContainerStatus> statuses) {
    for (ContainerStatus status : statuses) {
      justCompleted.add(status.getContainerId());
      // A completion can come twice, or for a container that was never ours.
      if (held.remove(status.getContainerId()) && status.getExitStatus() == 0) tasksLeft--;
    }
    notifyAll();
  }

  @Override
  public synchronized void onPreemptionMessageReceived(PreemptionMessage message) {
    if (message.getStrictContract() != null) giveBack("strict", message.getStrictContract().getContainers());
    if (message.getContract() != null) giveBack("negotiable", message.getContract().getContainers());
  }

  private void giveBack(String contract, Set<PreemptionContainer> wanted) {
    for (PreemptionContainer container : wanted) {
      if (release(container.getId())) System.out.println("Released " + container.getId() + " on a " + contract + " notice");
    }
  }

  private boolean release(ContainerId id) {
    if (!held.remove(id)) return false;
    rm.releaseAssignedContainer(id);
    return true;
  }

  /** The last callback for each reply, so a grant that came with its own notice is never started. */
  @Override
  public synchronized float getProgress() {
    for (Container container : unstarted.values()) {
      if (unusable.contains(container.getNodeId())) release(container.getId());
      else if (held.contains(container.getId())) start(container);
    }
    unstarted.clear();
    justCompleted.clear();
    while (asks.size() + held.size() > tasksLeft && !asks.isEmpty()) rm.removeContainerRequest(asks.pop());
    while (asks.size() + held.size() < tasksLeft) {
      asks.push(new ContainerRequest(Resource.newInstance(1024, 1), null, null, Priority.newInstance(1)));
      rm.addContainerRequest(asks.peek());
    }
    return 1f / (1 + tasksLeft);
  }

  private void start(Container container) {
    try {
      nms.startContainer(container, ContainerLaunchContext.newInstance(null, null, List.of(command), null, null, null));
    } catch (Exception failure) {
      System.out.println("Could not start " + container.getId() + ": " + failure);
      release(container.getId());
    }
  }

  @Override
  public void onShutdownRequest() {
    System.exit(1);
  }

  @Override
  public void onError(Throwable error) {
    error.printStackTrace();
    System.exit(1);
  }

  @Override
  public synchronized void onNodesUpdated(List<NodeReport> nodes) {
    for (NodeReport node : nodes) {
      if (node.getNodeState() == NodeState.RUNNING) unusable.remove(node.getNodeId());
      else unusable.add(node.getNodeId());
    }
  }

  @Override
  public void onContainersUpdated(List<UpdatedContainer> containers) {}
}
